#pragma once

#include "referee/service/worker/held_lease.h"
namespace unoref {

// Builds and checks a submission, and reports the verdict. An error is the
// server's answer, or the failure that was reported to it.
absl::Status JudgeSubmission(HeldLease& held);

}  // namespace unoref
