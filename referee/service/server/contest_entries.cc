#include "referee/service/server/contest_entries.h"

#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/service/server/contest_settings.h"
#include "referee/service/server/contest_teams.h"

namespace unoref {

namespace {

constexpr int kPracticeMatches = 20;

// A baseline goes by its SPEC, or by its name alone.
absl::StatusOr<std::string> FindBaseline(const api::ContestSettings& settings,
                                         const std::string& name) {
  std::vector<std::string> specs(settings.baselines().begin(),
                                 settings.baselines().end());
  if (specs.empty()) specs = {"builtin:careful"};
  for (const std::string& spec : specs) {
    if (name.empty() || spec == name || spec == "builtin:" + name ||
        spec.starts_with(name + "@"))
      return spec;
  }
  return BadInput(Quoted(name), " is no baseline of ", settings.name(),
                  "; choose from ", FirstFew(specs));
}

}  // namespace

absl::StatusOr<api::ListEntriesResponse> ListEntries(Database& database,
                                                     const Caller& caller,
                                                     const std::string& name) {
  return database.Fetch(
      [&](Transaction& t) -> absl::StatusOr<api::ListEntriesResponse> {
        ASSIGN_OR_RETURN(const storage::Contest contest,
                         storage::FindContest(t, name));
        RETURN_IF_ERROR(caller.MustBeStaffOf(name));
        ASSIGN_OR_RETURN(const auto teams, storage::ListTeams(t, name, ""));
        ASSIGN_OR_RETURN(const auto members, storage::ListMembers(t, name, ""));
        api::ListEntriesResponse response;
        for (const storage::Team& team : teams) {
          if (team.members.empty() && team.frozen() == 0) continue;
          *(team.version == 0 ? response.add_missing()
                              : response.add_entries()) =
              ToEntry(contest, team, /*for_staff=*/true);
        }
        for (const storage::Member& member : members) {
          if (member.account.empty())
            response.add_assistants(member.about.user());
        }
        return response;
      });
}

absl::StatusOr<api::PickEntryResponse> PickEntry(
    Database& database, const Caller& caller,
    const api::PickEntryRequest& request) {
  return database.Fetch([&](Transaction& t)
                            -> absl::StatusOr<api::PickEntryResponse> {
    RETURN_IF_ERROR(storage::LockContest(t, request.contest()).status());
    ASSIGN_OR_RETURN(
        TeamInContest found,
        TeamInContest::Find(t, caller, request.contest(), request.team()));
    storage::Team& team = found.team;
    const int version = request.version();
    // Or it might be deleted meanwhile.
    RETURN_IF_ERROR(storage::LockName(t, team.agent).status());
    if (version != 0)
      RETURN_IF_ERROR(storage::FindVersion(t, team.agent, version).status());
    if (std::exchange(team.picked, version) != version) {
      RETURN_IF_ERROR(found.AdmitChange(
          t, caller,
          version == 0 ? "The latest version is picked"
                       : absl::StrCat("Version ", version, " is picked")));
      RETURN_IF_ERROR(storage::UpdateTeam(t, team));
    }
    ASSIGN_OR_RETURN(const auto now,
                     storage::ListTeams(t, request.contest(), team.account));
    api::PickEntryResponse response;
    *response.mutable_entry() =
        ToEntry(found.contest, now.at(0), caller.IsStaffOf(request.contest()));
    return response;
  });
}

absl::StatusOr<api::StartPracticeResponse> StartPractice(
    Database& database, Tournaments& tournaments, const Caller& caller,
    const api::StartPracticeRequest& request) {
  ASSIGN_OR_RETURN(const TeamInContest found,
                   database.Fetch(TeamInContest::Find, caller,
                                  request.contest(), request.team()));
  const auto& [contest, team] = found;
  const std::string own =
      team.Spec(request.version() == 0 ? team.version : request.version());
  if (own.empty())
    return BadInput(
        team.name,
        " has no accepted version to practise with; submit one first");
  ASSIGN_OR_RETURN(const std::string baseline,
                   FindBaseline(contest.settings, request.baseline()));

  api::CreateTournamentRequest play =
      TablePlay(contest.settings, kPracticeMatches);
  play.set_request_id(request.request_id());
  play.set_title(absl::StrCat("Practice: ", own, " against ", baseline));
  play.add_agents(own);
  while (play.agents_size() < play.schedule().seats())
    play.add_agents(baseline);
  // The contest's clock may be slower than a user could choose.
  ASSIGN_OR_RETURN(const auto created,
                   tournaments.Create({storage::kAdministrator}, play,
                                      {api::Tournament::ORIGIN_USER,
                                       contest.name(), team.account}));
  api::StartPracticeResponse response;
  *response.mutable_tournament() = created.tournament();
  return response;
}

absl::StatusOr<api::ExtendDeadlineResponse> ExtendDeadline(
    Database& database, const Caller& caller,
    const api::ExtendDeadlineRequest& request) {
  api::ExtendDeadlineResponse response;
  RETURN_IF_ERROR(database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(const storage::Contest contest,
                     storage::LockContest(t, request.contest()));
    RETURN_IF_ERROR(caller.MustBeStaffOf(contest.name()));
    ASSIGN_OR_RETURN(const std::string until,
                     At("--until", ParseDateTime(request.until())));
    if (StoredTime(until) < StoredTime(contest.settings.deadline()))
      return BadInput("--until: ", until,
                      " is before the contest's own deadline, ",
                      contest.settings.deadline());
    ASSIGN_OR_RETURN(storage::Team team,
                     FindTeam(t, contest.name(), request.team()));
    response.set_act(
        absl::StrCat("The deadline of ", team.name, " is now ", until, "."));
    if (std::exchange(team.extended, until) == until) return absl::OkStatus();
    RETURN_IF_ERROR(storage::UpdateTeam(t, team));
    return storage::AddAct(t, contest.name(), caller.name, response.act());
  }));
  return response;
}

}  // namespace unoref
