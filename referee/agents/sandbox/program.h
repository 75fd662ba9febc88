#pragma once

#include <set>
#include <string>

namespace unoref {

// Where an agent's folder remembers its last build.
inline constexpr const char* kBuildStamp = ".unoref-built";

// An agent that the referee starts.
struct Program {
  std::string command;
  std::string build;
  std::string directory;  // Where both run.
  bool is_folder = false;
  bool sandboxed = false;
  // Other agents' folders, as paths from `directory`, that a sandbox hides.
  std::set<std::string> hidden;
};

}  // namespace unoref
