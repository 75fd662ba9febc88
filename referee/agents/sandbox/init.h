// The first process inside a sandbox. It starts the bot's command, holds it to
// the caps, and connects the referee to it. The bot can neither stop nor
// inspect it, and when it ends the kernel kills all else in the sandbox.
//
// It is this same program, run with:
//   argv[1]  kSandboxInitFlag
//   argv[2]  "run" or "build"
//   argv[3]  the cap on memory, in MiB
//   argv[4]  the cap on cores
//   argv[5]  the shell command
//   fd 5     its end of a ControlSocket; it stops when the other end closes
// It exits as a shell would for the command.
#pragma once

#include "absl/strings/string_view.h"

namespace unoref {

inline constexpr absl::string_view kSandboxInitFlag = "--sandbox-init";

int RunSandboxInit(char** argv);

}  // namespace unoref
