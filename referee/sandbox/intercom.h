// How the referee and a sandbox's keeper talk. The bot has no access to it.
#ifndef REFEREE_SANDBOX_INTERCOM_H_
#define REFEREE_SANDBOX_INTERCOM_H_

#include <optional>
#include <string>

#include "absl/strings/string_view.h"
#include "referee/system/descriptor.h"

namespace unoref {

class Intercom {
 public:
  enum class Word : char {
    // To the keeper.
    kDial,   // Connect to the bot, once it listens.
    kAsked,  // The nanoseconds with a decision open, since this was last said.
    kFreeze,
    kThaw,
    // To the referee.
    kReady,      // What fails from now on is the bot. With its folder.
    kConnected,  // With the socket.
    kBurning,    // The bot uses far more processor time than it is asked to.
    kStopped,    // With the reason.
  };

  struct Message {
    Word word;
    std::string text;
    Descriptor file;
  };

  // One of a pair of SOCK_SEQPACKET sockets.
  explicit Intercom(Descriptor socket) : socket_(std::move(socket)) {}

  // Neither of these blocks.
  bool Say(Word word, absl::string_view text = "", int file = -1) const;
  std::optional<Message> Hear() const;

  int fd() const { return socket_.get(); }

 private:
  Descriptor socket_;
};

}  // namespace unoref

#endif  // REFEREE_SANDBOX_INTERCOM_H_
