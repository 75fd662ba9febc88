#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

// A shell command and all its descendants, under a reaper (reaper.h).
class Process {
 public:
  struct Launch {
    std::string command;
    std::string directory;
    // For a CappedOutput. With -1 the command shares the referee's terminal.
    int output_fd = -1;
    std::vector<std::string> environment = {};  // More, as NAME=VALUE.
    std::string scratch_folder = {};            // Removed at the end.
    int passed_fd = -1;  // The command has it as kPassedFd.
  };

  static absl::StatusOr<std::unique_ptr<Process>> Start(const Launch& launch);

  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  // Stops it, and waits until it is gone.
  ~Process();

  pid_t pid() const { return reaper_; }

  // Neither of these blocks.
  void Stop() { stop_pipe_ = Descriptor(); }
  std::optional<int> ExitStatus();

  // Returns the exit status, once the command ends by itself.
  int Wait();

 private:
  Process(pid_t reaper, Descriptor stop_pipe)
      : reaper_(reaper), stop_pipe_(std::move(stop_pipe)) {}

  pid_t reaper_;
  Descriptor stop_pipe_;
  std::optional<int> exit_status_;
};

// "exited with status 1", or the signal that a status above 128 stands for.
std::string DescribeExit(int status);

}  // namespace unoref
