#ifndef REFEREE_TRANSPORT_CONTENT_HASH_H_
#define REFEREE_TRANSPORT_CONTENT_HASH_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/chance/hash.h"

namespace unoref {

// The relative paths of an agent's files, in order. It leaves out what the
// folder's .gitignore files name, .git, __pycache__, run folders and
// kBuildStamp.
absl::StatusOr<std::vector<std::string>> ListFolder(const std::string& folder);

// Hashes those paths and their contents.
absl::StatusOr<Hash> HashFolder(const std::string& folder);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_CONTENT_HASH_H_
