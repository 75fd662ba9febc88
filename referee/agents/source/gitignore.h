// Which files in an agent's folder are the agent.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace unoref {

// Paths from an agent's folder, in order. Neither list has .git, __pycache__,
// run folders or kBuildStamp.
struct Listing {
  std::vector<std::string> files;
  // What the folder's .gitignore files name. A folder's path ends in a slash.
  std::vector<std::string> ignored;
  // Links that lead to no file, pipes and the like.
  std::vector<std::string> not_files;
};

absl::StatusOr<Listing> ListFolder(const std::string& folder);

// Whether the folder's .gitignore files name this file, which need not exist.
absl::StatusOr<bool> IsIgnored(const std::string& folder,
                               const std::string& path);

}  // namespace unoref
