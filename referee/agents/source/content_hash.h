#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/game/chance/hash.h"

namespace unoref {

// The files that ListFolder finds, each with the hash of what it holds. Any
// that this program's own output goes to is left out.
using FileHashes = std::vector<std::pair<std::string, Hash>>;

absl::StatusOr<FileHashes> HashFiles(const std::string& folder);
Hash ContentHash(const FileHashes& files);

}  // namespace unoref
