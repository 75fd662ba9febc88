#include "referee/service/server/ladder.h"

#include <algorithm>
#include <random>
#include <set>

#include "referee/service/jobs/ladder_results.h"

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

absl::StatusOr<api::GetLadderResponse> Ladder::Get() {
  const auto began = Time::now();
  {
    const MutexLock lock(mutex_);
    if (standings_ && began < stale_at_) return *standings_;
    // Others have the last one meanwhile.
    stale_at_ = began + 1s;
  }
  ASSIGN_OR_RETURN(api::GetLadderResponse standings, Rate());
  const MutexLock lock(mutex_);
  standings_ = standings;
  stale_at_ = std::max(stale_at_, began + 20 * (Time::now() - began));
  return standings;
}

absl::StatusOr<api::GetLadderResponse> Ladder::Rate() const {
  std::vector<api::Rung> rungs = {NewRung("careful", "builtin:careful", ""),
                                  NewRung("random", "builtin:random", "")};
  ASSIGN_OR_RETURN(const auto versions, agents_.Latest());
  for (const storage::Version& version : versions) {
    if (rungs.size() == kMaxAgents) break;
    rungs.push_back(
        NewRung(version.about.name(), version.spec(), version.about.owner()));
  }
  ASSIGN_OR_RETURN(const auto pairings,
                   database_.Fetch(storage::ReadLadder,
                                   LadderSettings(policy_.ladder_rules,
                                                  policy_.ladder_seats)));
  RateLadder(pairings, policy_.ladder_seats, rungs);
  api::GetLadderResponse standings;
  standings.mutable_standings()->Assign(rungs.begin(), rungs.end());
  standings.set_playing(policy_.plays_ladder);
  standings.set_rules(DescribeOptions(policy_.ladder_rules));
  standings.set_seats(policy_.ladder_seats);
  return standings;
}

absl::StatusOr<std::vector<Ladder::Candidate>> Ladder::Candidates(
    const std::vector<storage::LadderTournament>& running) {
  ASSIGN_OR_RETURN(const api::GetLadderResponse ladder, Get());
  ASSIGN_OR_RETURN(const auto versions, agents_.Latest());
  ASSIGN_OR_RETURN(const auto runtimes, database_.Fetch(storage::ListRuntimes));
  // Matches that an agent never began are not rated, but count here.
  ASSIGN_OR_RETURN(auto played,
                   database_.Fetch(storage::ReadEntered,
                                   LadderSettings(policy_.ladder_rules,
                                                  policy_.ladder_seats)));
  for (const api::Rung& rung : ladder.standings())
    played[rung.spec()] = std::max(played[rung.spec()], rung.matches());
  std::vector<Candidate> candidates = {
      {"builtin:careful", played["builtin:careful"]},
      {"builtin:random", played["builtin:random"]}};
  const absl::Status workers = agents_.CheckWorkers();
  for (const storage::Version& version : versions) {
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

// The agent with the fewest matches meets others at random.
absl::Status Ladder::Advance() {
  if (!policy_.plays_ladder || Time::now() < look_again_at_)
    return absl::OkStatus();
  ASSIGN_OR_RETURN(auto running,
                   database_.Fetch(storage::ListLadderTournaments));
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

  ASSIGN_OR_RETURN(std::vector<Candidate> candidates, Candidates(running));
  std::ranges::shuffle(candidates, std::random_device());
  std::iter_swap(candidates.begin(),
                 std::ranges::min_element(candidates, {}, &Candidate::matches));
  if (candidates[0].matches >= kEnoughMatches && newest.age < kRestSeconds) {
    look_again_at_ = Time::now() + 5s;
    return absl::OkStatus();
  }
  api::CreateTournamentRequest request;
  request.set_request_id(absl::StrCat("the ladder after ", newest.id));
  for (const std::string& spec : ChooseTable(candidates, policy_.ladder_seats))
    request.add_agents(spec);
  for (const auto& [key, value] : ListOptions(policy_.ladder_rules)) {
    stored::Option& rule = *request.add_rules();
    rule.set_key(key);
    rule.set_value(value);
  }
  request.mutable_schedule()->set_seats(policy_.ladder_seats);
  request.mutable_schedule()->set_matches(kMatchesEach);
  return tournaments_
      .Create({storage::kAdministrator}, request,
              api::Tournament::ORIGIN_LADDER)
      .status();
}

}  // namespace unoref
