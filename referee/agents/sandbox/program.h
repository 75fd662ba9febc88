#pragma once

#include <set>
#include <string>
#include <vector>

#include "referee/agents/sandbox/caps.h"
#include "referee/platform/text/display.h"

namespace unoref {

// Where an agent's folder remembers its last build.
inline constexpr const char* kBuildStamp = ".unoref-built";

// An agent that the referee starts.
struct Program {
  std::string command;
  std::string build;
  std::string directory;                 // Where both run.
  std::vector<std::string> environment;  // For `command` alone, as NAME=VALUE.
  bool is_folder = false;
  bool sandboxed = false;
  Caps caps;
  std::string runtime;         // The name that its agent.toml asks for,
  std::string runtime_folder;  // and where that is on this machine.
  // Other agents' folders, as paths from `directory`, that a sandbox hides.
  std::set<std::string> hidden;
};

// What makes a program's commands use its runtime, as a start for them.
inline std::string UseRuntime(const Program& program) {
  if (program.runtime_folder.empty()) return "";
  const std::string bin = ShellWord(program.runtime_folder + "/bin");
  return absl::StrCat("export PATH=", bin, ":\"$PATH\"; [ ! -x ", bin,
                      "/python3 ] || export PYTHON=", bin, "/python3; ");
}

}  // namespace unoref
