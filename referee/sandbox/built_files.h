#ifndef REFEREE_SANDBOX_BUILT_FILES_H_
#define REFEREE_SANDBOX_BUILT_FILES_H_

#include <string>

#include "absl/status/status.h"
#include "referee/sandbox/inventory.h"

namespace unoref {

// Does to `folder`, which was as `before`, what a sandboxed build did to its
// copy. It writes only plain files, folders, and links that lead to nothing
// private. An InvalidArgument is a clause about the build.
absl::Status KeepBuiltFiles(const std::string& copy, const Inventory& before,
                            const std::string& folder);

}  // namespace unoref

#endif  // REFEREE_SANDBOX_BUILT_FILES_H_
