// Rates 1,000 agents of unlike strengths over a million two-seat matches.
#include <benchmark/benchmark.h>

#include "referee/game/chance/rng.h"
#include "referee/play/tournament/format.h"
#include "referee/play/tournament/ratings.h"

namespace unoref {
namespace {

void RateAMillionMatches(benchmark::State& state) {
  constexpr int kAgents = 1000;
  stored::Header header;
  header.mutable_schedule()->set_seats(2);
  header.mutable_schedule()->set_matches(2 * (kAgents - 1));
  while (header.agents_size() < kAgents) header.add_agents();
  const auto format = MakeFormat(header);
  Outcomes outcomes = {.agents = kAgents, .seats = 2};
  Rng rng(1);
  MatchResult result;
  result.seats.resize(2);
  for (int index = 0; index < format->size(); ++index) {
    result.fixture = {index + 1, index + 1, format->At(index)};
    const int first = 100 + result.fixture.agents[0];
    const int second = 100 + result.fixture.agents[1];
    result.seats[0].rank = rng.Below(first + second) < first ? 1 : 2;
    result.seats[1].rank = 3 - result.seats[0].rank;
    outcomes.Add(result);
  }
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(Ratings(outcomes).Margin(0));
  }
}
BENCHMARK(RateAMillionMatches)->Unit(benchmark::kSecond);

}  // namespace
}  // namespace unoref
