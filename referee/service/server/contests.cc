#include "referee/service/server/contests.h"

#include "referee/service/server/contest_settings.h"
#include "referee/service/server/contest_teams.h"
#include "storage/tournaments.h"

namespace unoref {

namespace {

// Whether the settings give no secret, or the one that the contest has.
bool KeepsSecret(const storage::Contest& contest,
                 const api::ContestSettings& given) {
  return given.tournament().secret().empty() ||
         given.tournament().secret() == contest.secret;
}

// A baseline that is given by its name alone stays the version that it was.
api::ContestSettings KeepingVersions(const storage::Contest& contest,
                                     api::ContestSettings given) {
  for (std::string& baseline : *given.mutable_baselines()) {
    for (const std::string& spec : contest.settings.baselines()) {
      if (spec.starts_with(baseline + "@")) baseline = spec;
    }
  }
  return given;
}

api::GetContestResponse::Role RoleOf(const Caller& caller,
                                     const std::string& contest) {
  using Response = api::GetContestResponse;
  if (caller.administrator()) return Response::ROLE_ORGANISER;
  if (caller.IsStaffOf(contest)) return Response::ROLE_ASSISTANT;
  return caller.teams.contains(contest) ? Response::ROLE_ENTRANT
                                        : Response::ROLE_VISITOR;
}

}  // namespace

absl::StatusOr<api::CreateContestResponse> Contests::Create(
    const Caller& caller, const api::CreateContestRequest& request) const {
  ASSIGN_OR_RETURN(const storage::Contest wanted,
                   ReadSettings(request.settings(), agents_, policy_));
  const absl::Status added = database_.Transact([&](Transaction& t) {
    RETURN_IF_ERROR(storage::AddContest(t, wanted));
    return storage::AddAct(
        t, wanted.name(), caller.name,
        absl::StrCat("The contest is created, with the deadline ",
                     wanted.settings.deadline(), " and the commitment ",
                     DescribeContest(wanted).commitment(), "."));
  });
  if (!absl::IsAlreadyExists(added)) RETURN_IF_ERROR(added);
  ASSIGN_OR_RETURN(const storage::Contest contest,
                   database_.Fetch(storage::FindContest, wanted.name()));
  if (const auto changes = ListAmendments(contest, wanted.settings);
      !changes.ok() || !changes->empty() ||
      !KeepsSecret(contest, request.settings())) {
    return absl::AlreadyExistsError(
        "there is a contest " + wanted.name() +
        " already; to change it, use unoref contest amend");
  }
  api::CreateContestResponse response;
  *response.mutable_contest() = DescribeContest(contest);
  ASSIGN_OR_RETURN(*response.mutable_secret_used_in(),
                   database_.Fetch(storage::FindCommitment,
                                   response.contest().commitment()));
  return response;
}

absl::StatusOr<api::AmendContestResponse> Contests::Amend(
    const Caller& caller, const api::AmendContestRequest& request) const {
  ASSIGN_OR_RETURN(
      const storage::Contest before,
      database_.Fetch(storage::FindContest, request.settings().name()));
  ASSIGN_OR_RETURN(const storage::Contest wanted,
                   ReadSettings(KeepingVersions(before, request.settings()),
                                agents_, policy_));
  return database_.Fetch(
      [&](Transaction& t) -> absl::StatusOr<api::AmendContestResponse> {
        ASSIGN_OR_RETURN(storage::Contest contest,
                         storage::LockContest(t, wanted.name()));
        if (!KeepsSecret(contest, request.settings()))
          return BadInput(
              "the secret cannot change, since its commitment is public");
        ASSIGN_OR_RETURN(const auto changes,
                         ListAmendments(contest, wanted.settings));
        contest.settings = wanted.settings;
        RETURN_IF_ERROR(storage::UpdateContest(t, contest));
        api::AmendContestResponse response;
        *response.mutable_contest() = DescribeContest(contest);
        for (const std::string& change : changes) {
          RETURN_IF_ERROR(
              storage::AddAct(t, contest.name(), caller.name, change));
          response.add_changes(change);
        }
        return response;
      });
}

absl::StatusOr<api::ListContestsResponse> Contests::List() const {
  ASSIGN_OR_RETURN(const auto contests, database_.Fetch(storage::ListContests));
  api::ListContestsResponse response;
  for (const storage::Contest& contest : contests)
    *response.add_contests() = DescribeContest(contest);
  return response;
}

absl::StatusOr<api::GetContestResponse> Contests::Get(
    const Caller& caller, const std::string& name) const {
  api::GetContestResponse response;
  response.set_role(RoleOf(caller, name));
  response.set_user(caller.name);
  storage::Contest contest;
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(contest, storage::FindContest(t, name));
    if (response.role() == response.ROLE_VISITOR) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto acts, storage::ListActs(t, name));
    response.mutable_history()->Add(acts.begin(), acts.end());
    if (response.role() != response.ROLE_ENTRANT) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto own,
                     storage::ListTeams(t, name, caller.teams.at(name)));
    for (const storage::Team& team : own)
      *response.mutable_entry() = ToEntry(contest, team, /*for_staff=*/false);
    return absl::OkStatus();
  }));
  *response.mutable_contest() = DescribeContest(contest);
  response.set_now(absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", contest.now,
                                    absl::UTCTimeZone()));
  if (contest.hides_results() && !caller.IsStaffOf(name)) return response;
  response.mutable_finals()->Add(contest.finals.begin(), contest.finals.end());
  if (response.contest().state() < api::Contest::STATE_PLAYED) return response;
  ASSIGN_OR_RETURN(const auto results, results_.Get(contest));
  response.mutable_results()->Add(results->all.begin(), results->all.end());
  return response;
}

}  // namespace unoref
