#pragma once

#include <vector>

#include "referee/service/shares/core_shares.h"
namespace unoref {

// A worker's job on a clock that the test moves. Each decision keeps a core
// busy for the same time.
struct SimulatedJob {
  // Plays on for `step`, and returns how many decisions ended. It could have
  // `wanted` open at once.
  int Step(CoreShares& shares, int wanted, Duration now, Duration step) {
    const CoreClaim::Grant grant = shares.Renew(
        number, std::max<int>(wanted, open.size()), open.size(), now);
    if (grant.pause) {
      paused += step;
      return 0;
    }
    while (std::ssize(open) < std::min(grant.cores, wanted))
      open.push_back(decision);
    used += step * open.size();
    for (Duration& left : open) left -= step;
    return std::erase_if(
        open, [](Duration left) { return left <= Duration::zero(); });
  }

  int number;
  Duration decision;
  std::vector<Duration> open = {};  // What is left of each.
  Duration used{0};
  Duration paused{0};
};

}  // namespace unoref
