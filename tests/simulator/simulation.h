// One seed picks a tournament and everything that goes wrong in it: slow,
// repeating, babbling and crashing agents, pauses, kills, power cuts and torn
// writes. The real driver and log must come through.
#pragma once

#include <cstdint>

#include "absl/status/status.h"

namespace unoref {

// How much trouble there was, to show that the checks had something to catch.
struct Trouble {
  int64_t resumes = 0;
  int64_t resumed_in_mid_match = 0;
  int64_t timeouts = 0;
  int64_t illegal = 0;
  int64_t retired = 0;
  int64_t digests_compared = 0;
  int64_t dismissed = 0;
  int64_t divided = 0;  // Lives with several drivers.
};

// The error says which promise was broken.
absl::Status Simulate(uint64_t seed, Trouble& trouble);

}  // namespace unoref
