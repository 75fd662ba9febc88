#pragma once

#include <string>

#include "absl/status/status.h"
#include "referee/agents/sandbox/inventory.h"

namespace unoref {

// Does to `folder`, which was as `before`, what a sandboxed build did to its
// copy. It writes only plain files, folders, and links that lead to nothing
// private. An InvalidArgument is a clause about the build.
absl::Status KeepBuiltFiles(const std::string& copy, const Inventory& before,
                            const std::string& folder);

}  // namespace unoref
