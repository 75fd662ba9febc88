// The rules alone: whole `classic` matches between two random seats, with the
// real shuffles, on one thread.
#include <benchmark/benchmark.h>

#include "referee/chance/luck.h"
#include "referee/rules/match.h"

namespace unoref {
namespace {

void RandomMatches(benchmark::State& state) {
  const Keys keys = DeriveKeys(SecretFromSeed("bench"), "");
  NoObserver observer;
  Dice dice(1);
  int deal = 0;
  double decisions = 0;
  double turns = 0;
  while (state.KeepRunning()) {
    Luck luck(keys, ++deal);
    Match match(Options{}, 2, 10);
    while (match.needs_deal()) {
      match.Deal({luck, observer});
      int answers = 0;
      for (; !match.asked().empty(); ++answers) {
        const Seat seat = match.asked().first();
        match.Answer(seat, RandomAction(match.round().view(seat), dice.Roll()),
                     {luck, observer});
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
