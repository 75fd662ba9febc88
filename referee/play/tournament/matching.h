#pragma once

#include <vector>

#include "absl/functional/function_ref.h"

namespace unoref {

inline constexpr int kUnmatched = -1;

// Grows a matching until it has as many pairs as any can, by Edmonds' blossom
// algorithm. `mates` has each vertex's partner. A vertex that is matched stays
// so, and partners with near numbers are tried first.
//
// It is written here because a log's pairings must never change with a library.
void MaximiseMatching(absl::FunctionRef<bool(int, int)> joined,
                      std::vector<int>& mates);

}  // namespace unoref
