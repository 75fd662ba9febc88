#pragma once

#include "absl/status/status.h"

namespace unoref {

// Denies this process and its descendants the system calls that lead out of a
// sandbox or round its caps, with seccomp.
absl::Status RestrictSystemCalls();

}  // namespace unoref
