#include "referee/service/server/deletion.h"

#include <algorithm>

#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "replay/site/paging.h"
#include "storage/agents.h"
#include "storage/contests.h"
#include "storage/deletion.h"
#include "storage/ladder.h"
#include "storage/teams.h"

namespace unoref {

namespace {

absl::Status StillRunning(const std::string& what, const std::string& id) {
  return BadInput(what, "; wait for it, or first run: unoref cancel ", id);
}

// A dry run does all but remove the logs, and is then rolled back.
class Deletion {
 public:
  Deletion(Transaction& t, const Caller& caller, bool dry_run,
           api::DeleteResponse& gone)
      : t_(t), caller_(caller), dry_run_(dry_run), gone_(gone) {}

  absl::Status OfTournament(const std::string& id) {
    ASSIGN_OR_RETURN(const api::Tournament about,
                     storage::FindTournament(t_, id));
    RETURN_IF_ERROR(caller_.MustOwn(about.owner(), "tournament " + id));
    ASSIGN_OR_RETURN(const storage::Deletable found,
                     storage::InspectTournament(t_, id));
    if (about.origin() >= api::Tournament::ORIGIN_FINAL)
      return BadInput("tournament ", id, " is part of the final of ",
                      about.contest(), ", and goes only with that contest");
    if (found.running)
      return StillRunning("tournament " + id + " is running", id);
    if (found.shared && !caller_.administrator()) {
      return absl::PermissionDeniedError(
          "tournament " + id +
          " has results of other users' agents, so only the administrator may "
          "delete it");
    }
    return Remove(found);
  }

  absl::Status OfVersion(const std::string& spec) {
    const size_t at = spec.find('@');
    if (at == std::string::npos)
      return BadInput(Quoted(spec), " is not NAME@VERSION, such as ada@1");
    const std::string name = spec.substr(0, at);
    ASSIGN_OR_RETURN(const int number,
                     At("the version of " + Quoted(name),
                        ParseInt(spec.substr(at + 1), 1, kNoBound)));
    RETURN_IF_ERROR(storage::LockName(t_, name).status());
    ASSIGN_OR_RETURN(const storage::Version version,
                     storage::FindVersion(t_, name, number));
    RETURN_IF_ERROR(
        caller_.MustOwn(version.about.owner(), "the agent " + Quoted(name)));
    ASSIGN_OR_RETURN(const std::string contest,
                     storage::FindContestNeeding(t_, name, number));
    if (!contest.empty())
      return BadInput(spec, " is an entry or a baseline of ", contest,
                      ", and must stay while it is");
    ASSIGN_OR_RETURN(const auto running, storage::InspectRunningWith(t_, name));
    for (const storage::Deletable& tournament : running) {
      ASSIGN_OR_RETURN(const RunState state, LoadRun(t_, tournament.id));
      if (std::ranges::count(state.plan->header.agents(), version.spec(),
                             &stored::Agent::spec) == 0 ||
          removed_.contains(tournament.id))
        continue;
      if (!tournament.ladder)
        return StillRunning(
            version.spec() + " is playing in tournament " + tournament.id,
            tournament.id);
      // Its results would not count.
      RETURN_IF_ERROR(Remove(tournament));
    }
    ASSIGN_OR_RETURN(const int64_t bytes,
                     storage::DeleteVersion(t_, name, number));
    gone_.add_versions(version.spec());
    gone_.set_bytes(gone_.bytes() + bytes);
    return absl::OkStatus();
  }

  absl::Status OfUser(const std::string& given) {
    if (!caller_.administrator())
      return absl::PermissionDeniedError(
          "only the administrator may delete a user");
    ASSIGN_OR_RETURN(const UserIndex users, UserIndex::Load(t_));
    ASSIGN_OR_RETURN(const api::User user, users.Get(given));
    if (user.name() == storage::kAdministrator)
      return BadInput("the administrator cannot be deleted");
    gone_.add_users(user.name());
    return OfAccount(storage::PublicName(user));
  }

  absl::Status OfContest(const std::string& name) {
    if (!caller_.administrator())
      return absl::PermissionDeniedError(
          "only the administrator may delete a contest");
    RETURN_IF_ERROR(storage::LockContest(t_, name).status());
    ASSIGN_OR_RETURN(const auto teams, storage::ListTeams(t_, name, ""));
    ASSIGN_OR_RETURN(const auto tournaments,
                     storage::InspectTournamentsIn(t_, name));
    for (const storage::Deletable& tournament : tournaments)
      RETURN_IF_ERROR(Remove(tournament));
    RETURN_IF_ERROR(storage::DeleteContest(t_, name));
    for (const storage::Team& team : teams)
      RETURN_IF_ERROR(OfAccount(team.account));
    gone_.add_contests(name);
    return absl::OkStatus();
  }

 private:
  absl::Status OfAccount(const std::string& name) {
    ASSIGN_OR_RETURN(const auto tournaments,
                     storage::InspectTournamentsOf(t_, name));
    for (const storage::Deletable& tournament : tournaments) {
      if (removed_.contains(tournament.id)) continue;
      if (tournament.shared && tournament.running)
        return StillRunning(
            name + "'s tournament " + tournament.id + " is running",
            tournament.id);
      if (tournament.shared) gone_.add_kept_tournaments(tournament.id);
      if (!tournament.shared) RETURN_IF_ERROR(Remove(tournament));
    }
    ASSIGN_OR_RETURN(const auto versions, storage::ListVersionsOf(t_, name));
    for (const std::string& spec : versions) RETURN_IF_ERROR(OfVersion(spec));
    return storage::DeleteUser(t_, name);
  }

  absl::Status Remove(const storage::Deletable& tournament) {
    removed_.insert(tournament.id);
    gone_.add_tournaments(tournament.id);
    gone_.set_bytes(gone_.bytes() + tournament.bytes);
    return dry_run_ ? absl::OkStatus()
                    : storage::DeleteTournament(t_, tournament.id);
  }

  Transaction& t_;
  const Caller& caller_;
  const bool dry_run_;
  api::DeleteResponse& gone_;
  std::set<std::string> removed_;  // Tournaments.
};

}  // namespace

absl::StatusOr<api::DeleteResponse> Delete(Database& database,
                                           const Caller& caller,
                                           const api::DeleteRequest& request) {
  if (request.target_case() == api::DeleteRequest::TARGET_NOT_SET)
    return BadInput("name a tournament, a version, a user or a contest");
  api::DeleteResponse gone;
  const absl::Status status = database.Transact([&](Transaction& t) {
    RETURN_IF_ERROR(t.AllowAnHour());
    Deletion deletion(t, caller, request.dry_run(), gone);
    RETURN_IF_ERROR(
        request.has_tournament() ? deletion.OfTournament(request.tournament())
        : request.has_version()  ? deletion.OfVersion(request.version())
        : request.has_contest()  ? deletion.OfContest(request.contest())
                                 : deletion.OfUser(request.user()));
    return request.dry_run() ? absl::CancelledError() : absl::OkStatus();
  });
  if (absl::IsCancelled(status)) return gone;
  RETURN_IF_ERROR(status);
  Log("deleted", {{"by", caller.name}, {"what", ToJson(gone)}});
  return gone;
}

absl::Status DeleteExpired(Database& database, int ladder_days) {
  RETURN_IF_ERROR(database.Transact(storage::PruneLadder));
  ASSIGN_OR_RETURN(const auto expired,
                   database.Fetch(storage::ListExpired, ladder_days));
  for (const std::string& id : expired) {
    RETURN_IF_ERROR(database.Transact([&](Transaction& t) {
      RETURN_IF_ERROR(t.AllowAnHour());
      return storage::DeleteTournament(t, id);
    }));
  }
  return absl::OkStatus();
}

}  // namespace unoref
