// Reviews rounds on demand for the route of docs/routes.md, which states the
// limits. It may be used from any threads at once.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "referee/platform/threads/mutex.h"
#include "replay/site/tournament_reader.h"
#include "replay/transcript/transcript.h"

namespace unoref {

class Reviews {
 public:
  // Returns once the review may go on to its next decision. An error ends it.
  using AwaitCore = std::function<absl::Status()>;
  // Called as a review begins. What it gives is destroyed as the review ends.
  using ClaimCore = std::function<AwaitCore(const std::string& user)>;

  struct Request {
    std::string user;  // Empty for a caller with no token.
    std::string tournament;
    int match;
    int round;
    Viewpoint viewpoint;
  };

  // Without `claim_core`, no review waits.
  explicit Reviews(ClaimCore claim_core = nullptr)
      : claim_core_(std::move(claim_core)) {}

  // As JSON. Only for a match that `reader` gives out now, cached or not.
  absl::StatusOr<std::string> Get(TournamentReader& reader,
                                  const Request& request);

 private:
  absl::Status Begin(const std::string& user);
  void End(const std::string& user);
  void Keep(const std::string& key, const std::string& json);

  const ClaimCore claim_core_;
  Mutex mutex_;
  std::multiset<std::string> users_ ABSL_GUARDED_BY(mutex_);  // One a review.
  std::map<std::string, std::string> cache_ ABSL_GUARDED_BY(mutex_);
  std::deque<std::string> oldest_first_ ABSL_GUARDED_BY(mutex_);
  size_t cached_bytes_ ABSL_GUARDED_BY(mutex_) = 0;
};

}  // namespace unoref
