// Removing tournaments, versions, users and contests for good.

#pragma once

#include <string>
#include <vector>

#include "storage/records.h"
namespace unoref::storage {

// A tournament, as a deletion needs to see it.
struct Deletable {
  std::string id;
  bool running;
  bool ladder;
  bool shared;  // It has an agent of somebody other than its owner.
  int64_t bytes;
};

absl::StatusOr<Deletable> InspectTournament(Transaction& t,
                                            const std::string& id);
// It locks the user, who can then begin nothing more. NotFound if there is
// none.
absl::StatusOr<std::vector<Deletable>> InspectTournamentsOf(
    Transaction& t, const std::string& user);
// Those that are running with any version of the agent.
absl::StatusOr<std::vector<Deletable>> InspectRunningWith(
    Transaction& t, const std::string& agent);

absl::StatusOr<std::vector<Deletable>> InspectTournamentsIn(
    Transaction& t, const std::string& contest);

// A contest that has the version as an entry, in its final or as a baseline, or
// else "".
absl::StatusOr<std::string> FindContestNeeding(Transaction& t,
                                               const std::string& name,
                                               int version);
// With its roster and history. Its teams' accounts and its tournaments stay.
absl::Status DeleteContest(Transaction& t, const std::string& contest);

// Each NAME@VERSION.
absl::StatusOr<std::vector<std::string>> ListVersionsOf(
    Transaction& t, const std::string& user);

absl::Status DeleteTournament(Transaction& t, const std::string& id);
// Returns the size of its upload.
absl::StatusOr<int64_t> DeleteVersion(Transaction& t, const std::string& name,
                                      int version);
// Once it has no versions. Its tournaments are left with no owner.
absl::Status DeleteUser(Transaction& t, const std::string& name);

// Up to 100 that are of no more use: imports that were cut short a day ago, and
// with `ladder_days` above 0, the ladder's from before then.
absl::StatusOr<std::vector<std::string>> ListExpired(Transaction& t,
                                                     int ladder_days);

}  // namespace unoref::storage
