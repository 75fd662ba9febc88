#ifndef REFEREE_SANDBOX_SYSTEM_CALLS_H_
#define REFEREE_SANDBOX_SYSTEM_CALLS_H_

#include "absl/status/status.h"

namespace unoref {

// Denies this process and its descendants the system calls that lead out of a
// sandbox or round its caps, with seccomp.
absl::Status RestrictSystemCalls();

}  // namespace unoref

#endif  // REFEREE_SANDBOX_SYSTEM_CALLS_H_
