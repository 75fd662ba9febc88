// What one agent's decisions in a run cost it (docs/review.md).

#pragma once

#include <array>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"
#include "replay/review/judgement.h"

namespace unoref {

struct Mistake {
  int match = 0;
  int round = 0;
  int64_t event = 0;  // How many the match had had.
  int moment = 0;
  Seat seat = 0;
  Judgement judgement = {};
};

struct Review {
  struct KindTotal {
    MistakeKind kind = {};
    double loss = 0;  // For each decision of the review.
    int64_t mistakes = 0;
  };

  int agent = 0;
  int matches = 0;
  int64_t decisions = 0;
  Estimate loss = {};                  // For each decision.
  std::vector<KindTotal> kinds = {};   // The costliest first.
  std::vector<Mistake> mistakes = {};  // The worst first.
  // Likewise, those that would be mistakes if no other had been tested.
  std::vector<Mistake> doubts = {};
};

struct ReviewRequest {
  int agent = 0;
  int match = 0;  // Or 0 for the agent's finished matches, in order.
  int threads = 1;
};

// `go_on` is told how many matches have been taken up, and is asked before each
// further one. The result depends on nothing else, such as the threads.
absl::StatusOr<Review> ReviewAgent(const Folder& folder, const Plan& plan,
                                   const ReviewRequest& request,
                                   absl::FunctionRef<bool(int matches)> go_on);

}  // namespace unoref
