// Contests, and their histories.

#pragma once

#include <string>
#include <vector>

#include "absl/time/time.h"
#include "storage/records.h"
#include "unoref/service/v1/contest.pb.h"
namespace unoref::storage {

struct Contest {
  const std::string& name() const { return settings.name(); }
  bool hides_results() const { return settings.hidden() && !published; }

  api::ContestSettings settings;
  std::string secret;
  bool frozen = false;
  bool published = false;
  int64_t last_act = 0;
  absl::Time now;  // When the transaction began.
  // The last final and its late entries, in order, less any that were
  // cancelled.
  std::vector<api::Tournament> finals;
};

// AlreadyExists if the name is taken.
absl::Status AddContest(Transaction& t, const Contest& contest);
// Stores its settings and its two flags, and shows its tournaments once it is
// published.
absl::Status UpdateContest(Transaction& t, const Contest& contest);

// Each of these is NotFound if there is none.
absl::StatusOr<Contest> FindContest(Transaction& t, const std::string& name);
// Until the transaction ends, no other can lock or share it.
absl::StatusOr<Contest> LockContest(Transaction& t, const std::string& name);
// Until the transaction ends, no other can lock it.
absl::StatusOr<Contest> ShareContest(Transaction& t, const std::string& name);

// The newest first.
absl::StatusOr<std::vector<Contest>> ListContests(Transaction& t);

absl::Status AddAct(Transaction& t, const std::string& contest,
                    const std::string& actor, const std::string& text);
// The oldest first.
absl::StatusOr<std::vector<api::Act>> ListActs(Transaction& t,
                                               const std::string& contest);

}  // namespace unoref::storage
