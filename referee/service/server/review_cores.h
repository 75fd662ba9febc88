// A review takes its core from the server's own worker, under the share of the
// user who asked. Callers with no token count as one user.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "referee/service/shares/core_pool.h"
#include "replay/site/reviews.h"

namespace unoref {

// docs/routes.md states it.
inline constexpr std::chrono::seconds kLongestReview{60};

inline Reviews::AwaitCore ClaimForReview(CorePool& cores,
                                         const std::atomic<bool>& stopping,
                                         const std::string& user) {
  // No user has that name, and nor has the ladder.
  const auto claim = std::make_shared<CorePool::Claim>(
      cores, user.empty() ? "(no token)" : user, CoreShares::Kind::kMatches);
  const auto deadline = std::chrono::steady_clock::now() + kLongestReview;
  return [claim, deadline, &stopping] {
    while (!stopping && std::chrono::steady_clock::now() < deadline) {
      if (claim->Renew(/*wanted=*/1, /*busy=*/0).cores > 0)
        return absl::OkStatus();
    }
    claim->Renew(0, 0);
    return absl::ResourceExhaustedError(
        "the server is too busy to review this round; try again later");
  };
}

}  // namespace unoref
