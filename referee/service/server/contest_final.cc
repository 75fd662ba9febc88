#include "referee/service/server/contest_final.h"

#include <set>

#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/protocol/messages.h"
#include "referee/service/server/contest_settings.h"
#include "referee/service/server/contest_teams.h"
#include "referee/service/server/tournament_request.h"
#include "storage/tasks.h"
#include "storage/tournaments.h"

namespace unoref {

namespace {

// What a final is planned from.
struct Freeze {
  // For a first final, it fails until every deadline has passed.
  static absl::StatusOr<Freeze> Read(Transaction& t, const std::string& name) {
    Freeze freeze;
    ASSIGN_OR_RETURN(freeze.contest, storage::LockContest(t, name));
    const storage::Contest& contest = freeze.contest;
    const bool first = contest.finals.empty();
    if (first && contest.now <= StoredTime(contest.settings.deadline()))
      return BadInput("the deadline of ", name, ", ",
                      contest.settings.deadline(), ", has not passed");
    ASSIGN_OR_RETURN(freeze.teams, storage::ListTeams(t, name, ""));
    for (storage::Team& team : freeze.teams) {
      if (!team.disqualified.empty() || team.members.empty()) {
        team.version = first ? 0 : team.frozen();
      } else if (const std::string deadline = DeadlineOf(contest, team);
                 contest.now <= StoredTime(deadline)) {
        if (first)
          return BadInput("the deadline of ", team.name, ", ", deadline,
                          ", has not passed");
        team.version = team.frozen();
        freeze.notices.push_back(
            absl::StrCat(team.name, " may hand in until ", deadline,
                         ", so its entry stays as it was."));
      } else {
        freeze.unjudged += team.unjudged;
        if (team.set_aside)
          freeze.notices.push_back(
              "The last upload of " + team.name +
              " was never judged, since workers kept failing at it. To count "
              "it, hand it in again for the team.");
      }
      if (team.version != 0 && team.disqualified.empty())
        freeze.entries.push_back(team.Spec(team.version));
    }
    for (const api::Tournament& about : contest.finals) {
      ASSIGN_OR_RETURN(const RunState state, LoadRun(t, about.id()));
      for (const stored::Agent& agent : state.plan->header.agents())
        freeze.played.insert(agent.spec());
      if (about.origin() == api::Tournament::ORIGIN_FINAL)
        freeze.meetings =
            int64_t{about.size()} * state.plan->schedule().seats() *
            (state.plan->schedule().seats() - 1) / state.plan->agents();
    }
    return freeze;
  }

  storage::Contest contest;
  std::vector<storage::Team> teams;  // Each `version` is the one to freeze.
  std::vector<std::string> notices;
  int unjudged = 0;
  std::vector<std::string> entries;
  std::set<std::string> played;  // The SPECs in its finals so far.
  int64_t meetings = 0;  // Of an agent with any other, in the first of those.
};

// The final, or else a gauntlet for each entry that it lacks. Only the first
// ever has the contest's secret, since a late entrant may have seen the deals.
absl::StatusOr<std::vector<api::CreateTournamentRequest>> PlanFinals(
    const Freeze& freeze) {
  const api::ContestSettings& settings = freeze.contest.settings;
  api::CreateTournamentRequest play = settings.tournament();
  stored::Schedule& schedule = *play.mutable_schedule();
  std::vector<std::string> field(settings.baselines().begin(),
                                 settings.baselines().end());
  if (freeze.contest.finals.empty()) {
    std::ranges::copy(freeze.entries, std::back_inserter(field));
    if (freeze.entries.empty() || std::ssize(field) < schedule.seats()) {
      return BadInput(
          "too few teams have an entry to fill a table; see unoref contest "
          "entries ",
          settings.name());
    }
    play.mutable_agents()->Add(field.begin(), field.end());
    play.set_title(settings.title() + ": the final");
    if (!freeze.contest.frozen) play.set_secret(freeze.contest.secret);
    return std::vector{play};
  }
  std::vector<std::string> late;
  for (const std::string& entry : freeze.entries)
    (freeze.played.contains(entry) ? field : late).push_back(entry);
  if (!late.empty() && schedule.format() == stored::Schedule::FORMAT_KNOCKOUT)
    return BadInput("a knockout that has begun has no place for ",
                    FirstFew(late));
  schedule.set_format(stored::Schedule::FORMAT_GAUNTLET);
  schedule.clear_stages();
  const int64_t opponents =
      std::max<int64_t>(std::ssize(field) + std::ssize(late) - 1, 1);
  schedule.set_matches(std::min<int64_t>(
      (freeze.meetings + opponents - 1) / opponents, kMaxMatches));
  std::vector<api::CreateTournamentRequest> plays;
  for (const std::string& entry : late) {
    plays.push_back(play);
    plays.back().set_title(
        absl::StrCat(settings.title(), ": the late entry ", entry));
    plays.back().add_agents(entry);
    plays.back().mutable_agents()->Add(field.begin(), field.end());
    field.push_back(entry);
  }
  return plays;
}

// Stores the frozen entries and begins the tournaments. Returns what it did.
absl::StatusOr<std::vector<std::string>> Begin(
    Transaction& t, Freeze& freeze,
    std::vector<storage::NewTournament> drafts) {
  storage::Contest& contest = freeze.contest;
  const bool first = contest.finals.empty();
  std::vector<std::string> acts;
  if (first)
    acts.push_back(absl::StrCat("The entries are frozen, of ",
                                Count(std::ssize(freeze.entries), "team"),
                                "."));
  for (storage::Team& team : freeze.teams) {
    if (!first && team.frozen() == team.version) continue;
    std::erase_if(team.played, [&](int version) {
      return first || version == team.version;
    });
    if (team.version != 0) team.played.push_back(team.version);
    RETURN_IF_ERROR(storage::UpdateTeam(t, team));
    if (!first)
      acts.push_back(absl::StrCat("The entry of ", team.name, " is now ",
                                  team.Spec(team.version), "."));
  }
  for (storage::NewTournament& draft : drafts) {
    ASSIGN_OR_RETURN(const std::string used,
                     storage::FindCommitment(t, draft.commitment));
    draft.request_id = RandomId();
    draft.about.set_owner(storage::kAdministrator);
    draft.about.set_origin(first ? api::Tournament::ORIGIN_FINAL
                                 : api::Tournament::ORIGIN_LATE_ENTRY);
    draft.about.set_contest(contest.name());
    draft.about.set_hidden(contest.hides_results());
    ASSIGN_OR_RETURN(const api::Tournament about,
                     storage::AddTournament(t, draft));
    RETURN_IF_ERROR(storage::AddTask(t, about.id()));
    contest.finals.push_back(about);
    acts.push_back(absl::StrCat(
        "Tournament ", about.id(), " begins, \"", about.title(), "\", with ",
        contest.frozen ? "a fresh secret and " : "", "the commitment ",
        draft.commitment, ".",
        used.empty() ? ""
                     : " Its secret may be public already, from tournament " +
                           used + "."));
  }
  contest.frozen = true;
  RETURN_IF_ERROR(storage::UpdateContest(t, contest));
  return acts;
}

absl::Status CheckFinalIsOver(const storage::Contest& contest) {
  if (StateOf(contest) >= api::Contest::STATE_PLAYED) return absl::OkStatus();
  return BadInput("the final of ", contest.name(),
                  contest.finals.empty()
                      ? " has not been played; to play it"
                      : " is still being played; to follow it",
                  ": unoref contest final ", contest.name());
}

}  // namespace

absl::StatusOr<api::PlayFinalResponse> Finals::Play(
    const Caller& caller, const std::string& name) const {
  ASSIGN_OR_RETURN(const Freeze planned, database_.Fetch(Freeze::Read, name));
  api::PlayFinalResponse response;
  response.set_unjudged(planned.unjudged);
  if (planned.unjudged > 0) return response;
  response.mutable_notices()->Add(planned.notices.begin(),
                                  planned.notices.end());
  ASSIGN_OR_RETURN(const auto plays, PlanFinals(planned));
  std::vector<storage::NewTournament> drafts;
  for (const api::CreateTournamentRequest& play : plays) {
    std::vector<std::string> notices;
    ASSIGN_OR_RETURN(const auto plan,
                     ReadRequest(caller, play, agents_, policy_, notices));
    ASSIGN_OR_RETURN(drafts.emplace_back(), DraftTournament(*plan));
  }
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(Freeze freeze, Freeze::Read(t, name));
    if (freeze.contest.last_act != planned.contest.last_act ||
        freeze.entries != planned.entries || freeze.unjudged > 0)
      return absl::UnavailableError("the contest changed meanwhile; try again");
    ASSIGN_OR_RETURN(const auto acts, Begin(t, freeze, drafts));
    for (const std::string& act : acts) {
      RETURN_IF_ERROR(storage::AddAct(t, name, caller.name, act));
      response.add_acts(act);
    }
    for (const api::Tournament& about : freeze.contest.finals) {
      if (about.state() == api::Tournament::STATE_RUNNING)
        *response.add_tournaments() = about;
    }
    return absl::OkStatus();
  }));
  board_.tasks_changed.Notify();
  return response;
}

absl::StatusOr<api::DisqualifyResponse> Finals::Disqualify(
    const Caller& caller, const api::DisqualifyRequest& request) const {
  RETURN_IF_ERROR(At("--why", CheckLine(request.why(), 1000)));
  if (request.why().empty())
    return BadInput("give the reason with --why; every entrant can read it");
  api::DisqualifyResponse response;
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    RETURN_IF_ERROR(storage::LockContest(t, request.contest()).status());
    ASSIGN_OR_RETURN(storage::Team team,
                     FindTeam(t, request.contest(), request.team()));
    response.set_act(absl::StrCat(
        team.name, request.undo() ? " is reinstated: " : " is disqualified: ",
        request.why()));
    const std::string reason = request.undo() ? "" : request.why();
    if (std::exchange(team.disqualified, reason) == reason)
      return absl::OkStatus();
    RETURN_IF_ERROR(storage::UpdateTeam(t, team));
    return storage::AddAct(t, request.contest(), caller.name, response.act());
  }));
  return response;
}

absl::StatusOr<api::PublishResultsResponse> Finals::Publish(
    const Caller& caller, const std::string& name) const {
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(storage::Contest contest, storage::LockContest(t, name));
    RETURN_IF_ERROR(CheckFinalIsOver(contest));
    if (!contest.hides_results()) return absl::OkStatus();
    contest.published = true;
    RETURN_IF_ERROR(storage::UpdateContest(t, contest));
    return storage::AddAct(t, name, caller.name, "The results are published.");
  }));
  return api::PublishResultsResponse();
}

absl::StatusOr<api::GetGradesResponse> Finals::Grades(
    const Caller& caller, const std::string& name) const {
  ASSIGN_OR_RETURN(const storage::Contest contest,
                   database_.Fetch(storage::FindContest, name));
  RETURN_IF_ERROR(caller.MustBeStaffOf(name));
  RETURN_IF_ERROR(CheckFinalIsOver(contest));
  ASSIGN_OR_RETURN(const auto results, results_.Get(contest));
  ASSIGN_OR_RETURN(const auto teams,
                   database_.Fetch(storage::ListTeams, name, ""));
  std::map<std::string, int> rows;
  api::GetGradesResponse response;
  *response.mutable_baselines() = contest.settings.baselines();
  for (const api::Placing& placing : results->teams) {
    rows[placing.team()] = response.grades_size();
    *response.add_grades()->mutable_placing() = placing;
  }
  for (const storage::Team& team : teams) {
    const bool placed = rows.contains(team.name);
    if (!placed && team.members.empty()) continue;
    api::Entry& entry = *(placed ? response.mutable_grades(rows[team.name])
                                 : response.add_grades())
                             ->mutable_entry();
    entry = ToEntry(contest, team, /*for_staff=*/true);
    if (team.frozen() != 0) entry.set_agent(entry.frozen());
    if (team.frozen() != 0) entry.set_handed_in(team.frozen_handed_in);
  }
  return response;
}

}  // namespace unoref
