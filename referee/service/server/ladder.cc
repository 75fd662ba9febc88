#include "referee/service/server/ladder.h"

#include <algorithm>
#include <random>

#include "referee/service/server/ladder_results.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

constexpr size_t kAgentsEach = 5;
constexpr int kMatchesEach = 16;
// Once every agent has this many matches, the ladder rests between tournaments.
constexpr int kEnoughMatches = 2000;
constexpr auto kRest = 10min;

api::Rung NewRung(const std::string& agent, const std::string& spec,
                  const std::string& owner) {
  api::Rung rung;
  rung.set_agent(agent);
  rung.set_spec(spec);
  rung.set_owner(owner);
  return rung;
}

}  // namespace

absl::StatusOr<api::GetLadderResponse> Ladder::Get() {
  const MutexLock lock(mutex_);
  if (Time::now() < stale_at_) return standings_;
  std::vector<api::Rung> rungs = {NewRung("careful", "builtin:careful", ""),
                                  NewRung("random", "builtin:random", "")};
  ASSIGN_OR_RETURN(const auto versions, agents_.Latest());
  for (const storage::Version& version : versions) {
    if (rungs.size() == kMaxAgents) break;
    rungs.push_back(
        NewRung(version.about.name(), version.spec(), version.about.owner()));
  }
  RETURN_IF_ERROR(
      database_.Transact([&](Transaction& t) { return RateLadder(t, rungs); }));
  standings_.mutable_standings()->Assign(rungs.begin(), rungs.end());
  standings_.set_playing(playing_);
  stale_at_ = Time::now() + 1s;
  return standings_;
}

// The agent with the fewest matches meets others at random.
absl::Status Ladder::Advance() {
  if (!playing_ || Time::now() < look_again_at_) return absl::OkStatus();
  ASSIGN_OR_RETURN(const api::GetLadderResponse ladder, Get());
  ASSIGN_OR_RETURN(const auto versions, agents_.Latest());
  std::vector<api::Rung> rungs(ladder.standings().begin(),
                               ladder.standings().end());
  for (const storage::Version& version : versions) {
    if (agents_.CheckAvailable(version).ok()) continue;
    std::erase_if(rungs, [&](const api::Rung& rung) {
      return rung.spec() == version.spec();
    });
  }
  // Matches that an agent never began are not rated, but count here.
  for (api::Rung& rung : rungs)
    rung.set_matches(std::max(rung.matches(), entered_[rung.spec()]));
  std::ranges::shuffle(rungs, std::random_device());
  std::iter_swap(rungs.begin(),
                 std::ranges::min_element(rungs, {}, &api::Rung::matches));
  if (rungs[0].matches() >= kEnoughMatches && Time::now() < rest_until_) {
    look_again_at_ = Time::now() + 5s;
    return absl::OkStatus();
  }
  rest_until_ = Time::now() + kRest;
  rungs.resize(std::min(rungs.size(), kAgentsEach));
  api::CreateTournamentRequest request;
  for (const api::Rung& rung : rungs) {
    request.add_agents(rung.spec());
    entered_[rung.spec()] += kMatchesEach;
  }
  request.mutable_schedule()->set_matches(kMatchesEach);
  return tournaments_
      .Create({storage::kAdministrator}, request,
              api::Tournament::ORIGIN_LADDER)
      .status();
}

}  // namespace unoref
