#ifndef REFEREE_TRANSPORT_CONTENT_HASH_H_
#define REFEREE_TRANSPORT_CONTENT_HASH_H_

#include <string>

#include "absl/status/statusor.h"
#include "referee/chance/hash.h"

namespace unoref {

// Hashes the paths and contents of an agent's files. It leaves out what the
// folder's .gitignore files name, .git, __pycache__ and run folders.
absl::StatusOr<Hash> HashFolder(const std::string& folder);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_CONTENT_HASH_H_
