// How the referee and a sandbox's init talk. The bot has no access to it.
#pragma once

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

class ControlSocket {
 public:
  enum class Kind : char {
    // To the init.
    kDial,   // Connect to the bot, once it listens.
    kAsked,  // The nanoseconds with a decision open, since this was last said.
    kFreeze,
    kThaw,
    // To the referee.
    kReady,          // What fails from now on is the bot. With its folder.
    kProcesses,      // With its /proc.
    kConnected,      // With the socket.
    kOverCpuBudget,  // The bot uses far more processor time than it is asked
                     // to.
    kPeakMemory,     // In MiB, whenever it has grown.
    kStopped,        // With the reason.
  };

  struct Message {
    Kind kind;
    std::string text;
    Descriptor file;
  };

  // One of a pair of SOCK_SEQPACKET sockets.
  explicit ControlSocket(Descriptor socket) : socket_(std::move(socket)) {}

  // Neither of these blocks.
  bool Send(Kind kind, absl::string_view text = "", int file = -1) const;
  std::optional<Message> Receive() const;

  int fd() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

}  // namespace unoref
