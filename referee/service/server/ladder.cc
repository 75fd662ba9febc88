#include "referee/service/server/ladder.h"

#include <algorithm>
#include <random>
#include <set>

#include "referee/service/jobs/ladder_results.h"
#include "referee/service/server/contest_settings.h"
#include "referee/service/server/tournament_request.h"
#include "storage/teams.h"

namespace unoref {

namespace {

using namespace std::chrono_literals;

constexpr int kMatchesEach = 16;
// Once every agent has this many matches, the ladder rests between tournaments.
constexpr int kEnoughMatches = 2000;
constexpr double kRestSeconds = 600;
// If a tournament takes longer, the next begins beside it.
constexpr double kSlowSeconds = 10;
constexpr size_t kMaxRunning = 8;

api::Rung NewRung(const std::string& agent, const std::string& spec,
                  const std::string& owner) {
  api::Rung rung;
  rung.set_agent(agent);
  rung.set_spec(spec);
  rung.set_owner(owner);
  return rung;
}

std::string SettingsOf(const Ladder::Entrants& entrants) {
  return LadderSettings(entrants.contest, entrants.rules, entrants.seats());
}

// A contest's ladder has its entries and its baselines, and plays while it is
// open.
absl::Status AddEntries(Transaction& t, Ladder::Entrants& entrants) {
  ASSIGN_OR_RETURN(const storage::Contest contest,
                   storage::FindContest(t, entrants.contest));
  entrants.table = TablePlay(contest.settings, kMatchesEach);
  if (!contest.settings.ladder()) entrants.rungs.clear();
  if (!contest.settings.ladder()) return absl::OkStatus();
  entrants.playing = StateOf(contest) == api::Contest::STATE_OPEN;
  std::vector<std::string> specs;
  for (const std::string& spec : contest.settings.baselines()) {
    if (!spec.starts_with("builtin:")) {
      specs.push_back(spec);
    } else if (std::ranges::count(entrants.rungs, spec, &api::Rung::spec) ==
               0) {
      entrants.rungs.push_back(
          NewRung(spec.substr(spec.find(':') + 1), spec, ""));
    }
  }
  ASSIGN_OR_RETURN(const auto teams,
                   storage::ListTeams(t, entrants.contest, ""));
  for (const storage::Team& team : teams) {
    if (team.version == 0 || team.members.empty() || !team.disqualified.empty())
      continue;
    specs.push_back(team.Spec(team.version));
    entrants.teams[team.account] = team.name;
  }
  ASSIGN_OR_RETURN(entrants.versions, storage::FindVersions(t, specs));
  return absl::OkStatus();
}

using Candidate = Ladder::Candidate;

// The first of them, and then others in order. Agents who are still playing
// each other do not meet again.
std::vector<std::string> ChooseTable(const std::vector<Candidate>& candidates,
                                     int seats) {
  std::vector<std::string> table;
  std::set<int> playing;
  std::string server;
  for (const Candidate& next : candidates) {
    const bool met = std::ranges::any_of(
        next.playing, [&](int id) { return playing.contains(id); });
    if (std::ssize(table) == seats || met ||
        (!server.empty() && !next.server.empty() && next.server != server))
      continue;
    table.push_back(next.spec);
    playing.insert(next.playing.begin(), next.playing.end());
    if (server.empty()) server = next.server;
  }
  table.resize(seats, "builtin:careful");
  return table;
}

}  // namespace

absl::StatusOr<api::GetLadderResponse> Ladder::Get(const std::string& contest) {
  const auto began = Time::now();
  if (const MutexLock lock(mutex_); rated_.contains(contest)) {
    Rated& last = rated_[contest];
    if (began < last.stale_at) return last.standings;
    // Others have the last one meanwhile.
    last.stale_at = began + 1s;
  }
  ASSIGN_OR_RETURN(api::GetLadderResponse standings, Rate(contest));
  const MutexLock lock(mutex_);
  rated_[contest] = {standings,
                     std::max(began + 1s, began + 20 * (Time::now() - began))};
  return standings;
}

absl::StatusOr<Ladder::Entrants> Ladder::FindEntrants(
    const std::string& contest) const {
  Entrants entrants;
  entrants.contest = contest;
  entrants.rungs = {NewRung("careful", "builtin:careful", ""),
                    NewRung("random", "builtin:random", "")};
  if (contest.empty()) {
    entrants.playing = policy_.plays_ladder;
    for (const auto& [key, value] : ListOptions(policy_.ladder_rules)) {
      stored::Option& rule = *entrants.table.add_rules();
      rule.set_key(key);
      rule.set_value(value);
    }
    entrants.table.mutable_schedule()->set_seats(policy_.ladder_seats);
    entrants.table.mutable_schedule()->set_matches(kMatchesEach);
    ASSIGN_OR_RETURN(entrants.versions, agents_.Latest());
  } else {
    RETURN_IF_ERROR(database_.Transact(
        [&](Transaction& t) { return AddEntries(t, entrants); }));
  }
  ASSIGN_OR_RETURN(entrants.rules, ReadOptions(entrants.table));
  return entrants;
}

absl::StatusOr<api::GetLadderResponse> Ladder::Rate(
    const std::string& contest) const {
  ASSIGN_OR_RETURN(const Entrants entrants, FindEntrants(contest));
  std::vector<api::Rung> rungs = entrants.rungs;
  for (const storage::Version& version : entrants.versions) {
    if (rungs.size() == kMaxAgents) break;
    const std::string& owner = version.about.owner();
    rungs.push_back(NewRung(version.about.name(), version.spec(), owner));
    if (entrants.teams.contains(owner))
      rungs.back().set_team(entrants.teams.at(owner));
  }
  ASSIGN_OR_RETURN(const auto pairings,
                   database_.Fetch(storage::ReadLadder, SettingsOf(entrants)));
  if (!rungs.empty()) RateLadder(pairings, entrants.seats(), rungs);
  api::GetLadderResponse standings;
  standings.mutable_standings()->Assign(rungs.begin(), rungs.end());
  standings.set_playing(entrants.playing);
  standings.set_rules(DescribeOptions(entrants.rules));
  standings.set_seats(entrants.seats());
  return standings;
}

absl::StatusOr<std::vector<Ladder::Candidate>> Ladder::Candidates(
    const Entrants& entrants,
    const std::vector<storage::LadderTournament>& running) {
  ASSIGN_OR_RETURN(const api::GetLadderResponse ladder, Get(entrants.contest));
  ASSIGN_OR_RETURN(const auto runtimes, database_.Fetch(storage::ListRuntimes));
  // Matches that an agent never began are not rated, but count here.
  ASSIGN_OR_RETURN(auto played,
                   database_.Fetch(storage::ReadEntered, SettingsOf(entrants)));
  for (const api::Rung& rung : ladder.standings())
    played[rung.spec()] = std::max(played[rung.spec()], rung.matches());
  std::vector<Candidate> candidates;
  candidates.reserve(entrants.rungs.size());
  for (const api::Rung& rung : entrants.rungs)
    candidates.push_back({rung.spec(), played[rung.spec()]});
  const absl::Status workers = agents_.CheckWorkers();
  for (const storage::Version& version : entrants.versions) {
    if (!Agents::CheckAvailable(version, workers).ok() ||
        !version.about.set_aside().empty() ||
        (!version.runtime.empty() &&
         std::ranges::count(runtimes, version.runtime) == 0))
      continue;
    Candidate candidate = {version.spec(), played[version.spec()],
                           version.server};
    for (const auto& tournament : running) {
      if (std::ranges::count(tournament.entrants, version.about.name()) > 0)
        candidate.playing.insert(tournament.id);
    }
    // Whoever is in two already is likely to be what slows them. The
    // administrator may own a whole class's agents.
    const auto is_owners = [&](const auto& tournament) {
      return std::ranges::count(tournament.owners, version.about.owner()) > 0;
    };
    const bool crowds = version.about.owner() != storage::kAdministrator &&
                        std::ranges::count_if(running, is_owners) >= 2;
    if (candidate.playing.size() < 2 && !crowds)
      candidates.push_back(std::move(candidate));
  }
  return candidates;
}

absl::Status Ladder::Advance() {
  absl::Status status =
      policy_.plays_ladder ? AdvanceOne("") : absl::OkStatus();
  ASSIGN_OR_RETURN(const auto contests, database_.Fetch(storage::ListContests));
  for (const storage::Contest& contest : contests) {
    if (contest.settings.ladder() &&
        StateOf(contest) == api::Contest::STATE_OPEN)
      status.Update(AdvanceOne(contest.name()));
  }
  return status;
}

// The agent with the fewest matches meets others at random.
absl::Status Ladder::AdvanceOne(const std::string& contest) {
  if (Time::now() < look_again_at_[contest]) return absl::OkStatus();
  ASSIGN_OR_RETURN(auto running,
                   database_.Fetch(storage::ListLadderTournaments, contest));
  const auto newest =
      running.empty()
          ? storage::LadderTournament{0, false, kRestSeconds, {}, {}, false}
          : running[0];
  std::erase_if(running,
                [](const auto& tournament) { return !tournament.running; });
  for (const auto& tournament : running) {
    if (tournament.age < kRestSeconds || tournament.begun) continue;
    // It may be that no one worker suits all its agents.
    api::CancelTournamentRequest cancel;
    cancel.set_tournament(absl::StrCat(tournament.id));
    RETURN_IF_ERROR(
        tournaments_.Cancel({storage::kAdministrator}, cancel).status());
  }
  if ((newest.running && newest.age < kSlowSeconds) ||
      running.size() >= kMaxRunning)
    return absl::OkStatus();

  ASSIGN_OR_RETURN(const Entrants entrants, FindEntrants(contest));
  if (!entrants.playing || (!contest.empty() && entrants.teams.empty()))
    return absl::OkStatus();
  ASSIGN_OR_RETURN(std::vector<Candidate> candidates,
                   Candidates(entrants, running));
  std::ranges::shuffle(candidates, std::random_device());
  std::iter_swap(candidates.begin(),
                 std::ranges::min_element(candidates, {}, &Candidate::matches));
  if (candidates[0].matches >= kEnoughMatches && newest.age < kRestSeconds) {
    look_again_at_[contest] = Time::now() + 5s;
    return absl::OkStatus();
  }
  api::CreateTournamentRequest request = entrants.table;
  request.set_request_id(absl::StrCat(contest, contest.empty() ? "" : ": ",
                                      "the ladder after ", newest.id));
  for (const std::string& spec : ChooseTable(candidates, entrants.seats()))
    request.add_agents(spec);
  return tournaments_
      .Create({storage::kAdministrator}, request,
              {api::Tournament::ORIGIN_LADDER, contest})
      .status();
}

}  // namespace unoref
