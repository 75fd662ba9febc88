#include "referee/service/server/contest_teams.h"

#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"
#include "referee/service/jobs/stored_log.h"

namespace unoref {

absl::Time StoredTime(const std::string& text) {
  absl::Time time = absl::InfinitePast();
  if (!text.empty()) absl::ParseTime(absl::RFC3339_sec, text, &time, nullptr);
  return time;
}

std::string DeadlineOf(const storage::Contest& contest,
                       const storage::Team& team) {
  return std::ranges::max(contest.settings.deadline(), team.extended, {},
                          StoredTime);
}

absl::StatusOr<storage::Team> FindTeam(Transaction& t,
                                       const std::string& contest,
                                       const std::string& name) {
  ASSIGN_OR_RETURN(auto teams, storage::ListTeams(t, contest, ""));
  const std::string wanted = Folded(name);
  const auto named = std::ranges::find(
      teams, wanted,
      [](const storage::Team& team) { return Folded(team.name); });
  if (named != teams.end() && !named->members.empty()) return std::move(*named);
  for (storage::Team& team : teams) {
    for (const storage::Member& member : team.members) {
      for (const std::string& own :
           {member.public_name, member.about.user(), member.about.email()}) {
        if (!own.empty() && Folded(own) == wanted) return std::move(team);
      }
    }
  }
  // Last, since a member who has moved may leave behind a team of the same
  // name.
  if (named != teams.end()) return std::move(*named);
  return absl::NotFoundError(
      absl::StrCat(contest, " has no team or member ", Quoted(name),
                   "; see unoref contest entries ", contest));
}

api::Entry ToEntry(const storage::Contest& contest, const storage::Team& team,
                   bool for_staff) {
  api::Entry entry;
  entry.set_team(team.name);
  entry.set_agent(team.Spec(team.version));
  entry.set_handed_in(team.handed_in);
  entry.set_picked(team.picked != 0);
  entry.set_agent_name(team.agent);
  entry.set_deadline(DeadlineOf(contest, team));
  entry.set_unjudged(team.unjudged);
  entry.set_refused(team.refused);
  entry.set_set_aside(team.set_aside);
  for (const int version : team.played) entry.add_played(team.Spec(version));
  entry.set_disqualified(team.disqualified);
  entry.set_frozen(team.Spec(team.frozen()));
  for (const storage::Member& member : team.members) {
    api::Member& shown = *entry.add_members();
    shown.set_user(member.public_name);
    shown.set_team(team.name);
    if (for_staff) shown = member.about;
  }
  return entry;
}

absl::Status WithdrawFinal(Transaction& t, const Caller& caller,
                           const api::Tournament& about) {
  RETURN_IF_ERROR(storage::LockContest(t, about.contest()).status());
  RETURN_IF_ERROR(storage::AddAct(
      t, about.contest(), caller.name,
      "Tournament " + about.id() + " is cancelled, and does not count."));
  if (about.origin() != api::Tournament::ORIGIN_LATE_ENTRY)
    return absl::OkStatus();
  ASSIGN_OR_RETURN(const RunState state, LoadRun(t, about.id()));
  const stored::Agent& entry = state.plan->header.agents(0);
  return storage::Unfreeze(t, HostedName(entry), entry.version());
}

absl::StatusOr<TeamInContest> TeamInContest::Find(Transaction& t,
                                                  const Caller& caller,
                                                  const std::string& contest,
                                                  const std::string& team) {
  TeamInContest found;
  ASSIGN_OR_RETURN(found.contest, storage::ShareContest(t, contest));
  if (caller.IsStaffOf(contest)) {
    if (team.empty()) return BadInput("say which team it is for, with --team");
    ASSIGN_OR_RETURN(found.team, FindTeam(t, contest, team));
    return found;
  }
  std::vector<storage::Team> own;
  if (caller.teams.contains(contest)) {
    ASSIGN_OR_RETURN(own,
                     storage::ListTeams(t, contest, caller.teams.at(contest)));
  }
  if (own.empty()) {
    return absl::PermissionDeniedError(absl::StrCat(
        caller.name, " is not enrolled in ", contest, "; ask its organiser"));
  }
  if (!team.empty() && Folded(team) != Folded(own[0].name)) {
    return absl::PermissionDeniedError(
        absl::StrCat(caller.name, " is in the team ", Quoted(own[0].name),
                     ", and may not act for ", Quoted(team)));
  }
  found.team = std::move(own[0]);
  return found;
}

absl::Status TeamInContest::AdmitChange(Transaction& t, const Caller& caller,
                                        const std::string& what) const {
  const std::string deadline = DeadlineOf(contest, team);
  const bool late = contest.now > StoredTime(deadline);
  if (caller.IsStaffOf(contest.name())) {
    return storage::AddAct(t, contest.name(), caller.name,
                           absl::StrCat(what, " for ", team.name,
                                        late ? ", after its deadline." : "."));
  }
  if (late) {
    return BadInput("it is too late: the deadline of ", team.name, " was ",
                    deadline, "; only the staff of ", contest.name(),
                    " can give more time");
  }
  if (contest.now < StoredTime(contest.settings.opens()))
    return BadInput("it is too early: ", contest.name(), " opens at ",
                    contest.settings.opens());
  return absl::OkStatus();
}

}  // namespace unoref
