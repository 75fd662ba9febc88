// The small process between the referee and a command that it starts. It keeps
// the command's output within bounds, and when the command or the referee ends,
// even by SIGKILL, it stops everything that the command started.
//
// It is this same program, run under the name kReaperName, with:
//   argv[1]  the shell command
//   argv[2]  the folder to run it in
//   argv[3]  a folder to remove at the end, or ""
//   fd 3     a pipe that closes when it is to stop
//   fd 4     the file for the output; if it is closed, the output is its own
//   fd 5     if it is open, for the command to inherit
// It exits as a shell would for the command.
#pragma once

#include "absl/strings/string_view.h"

namespace unoref {

inline constexpr absl::string_view kReaperName = "agent-reaper";
inline constexpr int kStopPipeFd = 3;
inline constexpr int kOutputFd = 4;
inline constexpr int kPassedFd = 5;

int RunReaper(const char* command, const char* directory,
              const char* scratch_folder);

// What a shell makes of a status from waitpid.
int ShellStatus(int wait_status);

}  // namespace unoref
