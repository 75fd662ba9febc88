#include "referee/service/server/deletion.h"

#include <algorithm>

#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "replay/site/paging.h"
#include "storage/agents.h"
#include "storage/deletion.h"
#include "storage/ladder.h"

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
    ASSIGN_OR_RETURN(const auto running, storage::InspectRunningWith(t_, name));
    for (const storage::Deletable& tournament : running) {
      ASSIGN_OR_RETURN(const RunState state, LoadRun(t_, tournament.id));
      if (std::ranges::count(state.plan->header.agents(), version.spec(),
                             &stored::Agent::spec) == 0 ||
          std::ranges::count(gone_.tournaments(), tournament.id) > 0)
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

  absl::Status OfUser(const std::string& name) {
    if (!caller_.administrator())
      return absl::PermissionDeniedError(
          "only the administrator may delete a user");
    if (name == storage::kAdministrator)
      return BadInput("the administrator cannot be deleted");
    ASSIGN_OR_RETURN(const auto tournaments,
                     storage::InspectTournamentsOf(t_, name));
    for (const storage::Deletable& tournament : tournaments) {
      if (tournament.shared && tournament.running)
        return StillRunning(
            name + "'s tournament " + tournament.id + " is running",
            tournament.id);
      if (tournament.shared) gone_.add_kept_tournaments(tournament.id);
      if (!tournament.shared) RETURN_IF_ERROR(Remove(tournament));
    }
    ASSIGN_OR_RETURN(const auto versions, storage::ListVersionsOf(t_, name));
    for (const std::string& spec : versions) RETURN_IF_ERROR(OfVersion(spec));
    gone_.add_users(name);
    return storage::DeleteUser(t_, name);
  }

 private:
  absl::Status Remove(const storage::Deletable& tournament) {
    gone_.add_tournaments(tournament.id);
    gone_.set_bytes(gone_.bytes() + tournament.bytes);
    return dry_run_ ? absl::OkStatus()
                    : storage::DeleteTournament(t_, tournament.id);
  }

  Transaction& t_;
  const Caller& caller_;
  const bool dry_run_;
  api::DeleteResponse& gone_;
};

}  // namespace

absl::StatusOr<api::DeleteResponse> Delete(Database& database,
                                           const Caller& caller,
                                           const api::DeleteRequest& request) {
  if (request.target_case() == api::DeleteRequest::TARGET_NOT_SET)
    return BadInput("name a tournament, a version or a user");
  api::DeleteResponse gone;
  const absl::Status status = database.Transact([&](Transaction& t) {
    RETURN_IF_ERROR(t.AllowAnHour());
    Deletion deletion(t, caller, request.dry_run(), gone);
    RETURN_IF_ERROR(
        request.has_tournament() ? deletion.OfTournament(request.tournament())
        : request.has_version()  ? deletion.OfVersion(request.version())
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
