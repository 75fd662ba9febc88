#pragma once

#include <map>
#include <memory>
#include <vector>

#include "referee/platform/threads/mutex.h"
#include "storage/contests.h"
#include "storage/teams.h"
namespace unoref {

// Rates a final and its late entries together, from their stored results. A
// match counts if each of its agents is a baseline, or the frozen entry of a
// team that is not disqualified. It may be used from any threads at once.
class ContestResults {
 public:
  // Each from first to last.
  struct Placings {
    std::vector<api::Placing> all;
    std::vector<api::Placing> teams;  // Ranked without the baselines.
  };

  explicit ContestResults(Database& database) : database_(database) {}

  // Its finals must be over.
  absl::StatusOr<std::shared_ptr<const Placings>> Get(
      const storage::Contest& contest);

 private:
  Database& database_;
  Mutex mutex_;
  // By contest, with its last act. Nothing changes them without another.
  std::map<std::string, std::pair<int64_t, std::shared_ptr<const Placings>>>
      rated_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
