#pragma once

#include "referee/service/worker/held_lease.h"
namespace unoref {

// Plays a tournament's matches, reports them, and asks for more until there are
// none. An error is the server's answer, or the failure that was reported to
// it.
absl::Status PlayMatches(HeldLease& held);

}  // namespace unoref
