#include "replay/results/adjusted.h"

#include <algorithm>
#include <map>
#include <string>

#include "referee/platform/status.h"
#include "replay/review/luck_of_run.h"

namespace unoref {
namespace {

// A comparison asks only which of its first two agents finished ahead.
void AddDuel(const MatchResult& result, const PerSeat<double>& luck,
             Outcomes& duels) {
  const Seating& agents = result.fixture.agents;
  MatchResult duel = {
      .fixture = {result.fixture.match, result.fixture.deal, {}}, .seats = {}};
  double lead = 0;
  for (const int agent : {0, 1}) {
    const auto seat =
        static_cast<Seat>(std::ranges::find(agents, agent) - agents.begin());
    duel.fixture.agents.push_back(static_cast<int16_t>(agent));
    duel.seats.emplace_back().rank = result.seats[seat].rank;
    lead += (agent == 0 ? 0.5 : -0.5) * luck[seat];
  }
  PerSeat<double> shared = {};
  shared[0] = lead;
  shared[1] = -lead;
  duels.Add(duel, &shared);
}

}  // namespace

absl::Status AdjustForLuck(const Folder& folder, const Tournament& tournament,
                           int threads,
                           absl::FunctionRef<void(int matches)> on_progress,
                           Report& report) {
  const Plan& plan = tournament.plan();
  Outcomes outcomes = {.agents = plan.agents(),
                       .seats = tournament.outcomes().seats};
  Outcomes duels = {.agents = 2, .seats = 2};
  int matches = 0;
  RETURN_IF_ERROR(ForEachMatchLuck(
      folder, plan, tournament.matches(), threads,
      [&](const MatchResult& result, const PerSeat<double>& luck) {
        outcomes.Add(result, &luck);
        if (tournament.test()) AddDuel(result, luck, duels);
        on_progress(++matches);
      }));

  api::Summary& summary = *report.mutable_summary();
  std::map<std::string, int> agents;
  for (int agent = 0; agent < plan.agents(); ++agent)
    agents[plan.name(agent)] = agent;
  const Ratings ratings(outcomes);
  for (api::Standing& row : *summary.mutable_standings()) {
    const int agent = agents[row.agent()];
    row.set_adjusted_rating(Rounded(ratings.elo(agent)));
    row.set_adjusted_low(Rounded(ratings.elo(agent) - ratings.Margin(agent)));
    row.set_adjusted_high(Rounded(ratings.elo(agent) + ratings.Margin(agent)));
  }
  if (!tournament.test()) return absl::OkStatus();
  const Ratings duel(duels);
  const double lead = duel.elo(0) - duel.elo(1);
  summary.set_adjusted_lead(Rounded(lead));
  summary.set_adjusted_lead_low(Rounded(lead - duel.Margin(0, 1)));
  summary.set_adjusted_lead_high(Rounded(lead + duel.Margin(0, 1)));
  return absl::OkStatus();
}

}  // namespace unoref
