// The rules alone: whole `classic` matches between two random seats, with the
// real shuffles, on one thread.
#include <benchmark/benchmark.h>

#include "referee/game/chance/shuffler.h"
#include "referee/game/rules/match.h"

namespace unoref {
namespace {

void RandomMatches(benchmark::State& state) {
  const Keys keys = DeriveKeys(SecretFromSeed("bench"), "");
  NoObserver observer;
  Rng rng(1);
  int deal = 0;
  double decisions = 0;
  double turns = 0;
  while (state.KeepRunning()) {
    Shuffler shuffler(keys, ++deal);
    Match match(Options{}, 2, 10);
    while (match.needs_deal()) {
      match.Deal({shuffler, observer});
      int answers = 0;
      for (; !match.asked().empty(); ++answers) {
        const Seat seat = match.asked().first();
        match.Answer(seat, RandomAction(match.round().view(seat), rng.Next()),
                     {shuffler, observer});
      }
      decisions += answers;
      turns += match.round().board().turns;
    }
  }
  state.counters["decisions"] = {decisions, benchmark::Counter::kIsRate};
  state.counters["turns"] = {turns, benchmark::Counter::kIsRate};
}
BENCHMARK(RandomMatches);

}  // namespace
}  // namespace unoref

BENCHMARK_MAIN();
