// Finding a contest's teams, and what each may still do.

#pragma once

#include <string>

#include "referee/service/server/users.h"
#include "storage/contests.h"
#include "storage/teams.h"
namespace unoref {

// Of RFC 3339 that was checked before it was stored.
absl::Time StoredTime(const std::string& text);

// The contest's, or the team's own if that is later.
std::string DeadlineOf(const storage::Contest& contest,
                       const storage::Team& team);

// By its name in any letter case, or else by one of its members.
absl::StatusOr<storage::Team> FindTeam(Transaction& t,
                                       const std::string& contest,
                                       const std::string& name);

// Only for the staff does it have real names and email addresses.
api::Entry ToEntry(const storage::Contest& contest, const storage::Team& team,
                   bool for_staff);

// For a final or a late entry's tournament that is being cancelled. The
// latter's team gets back the version that it had.
absl::Status WithdrawFinal(Transaction& t, const Caller& caller,
                           const api::Tournament& about);

struct TeamInContest {
  // The caller's own, or for the staff the one that they name. Until the
  // transaction ends, the entries cannot be frozen.
  static absl::StatusOr<TeamInContest> Find(Transaction& t,
                                            const Caller& caller,
                                            const std::string& contest,
                                            const std::string& team);

  // Members may change their entry while the contest is open to them. The staff
  // always may, and `what` then goes in the history.
  absl::Status AdmitChange(Transaction& t, const Caller& caller,
                           const std::string& what) const;

  storage::Contest contest;
  storage::Team team;
};

}  // namespace unoref
