#include "replay/review/chances.h"

#include <algorithm>
#include <cmath>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/evaluator.h"

namespace unoref {
namespace {

constexpr int kSamplesOfAMoment = 96;
constexpr int kSamplesOfADraw = 64;
// With every hand known, the next few moves are all but certain, and the
// evaluator does not see them.
constexpr int kShortPlayouts = 16;
constexpr int kMovesOfAPlayout = 8;

// After so many moves, with the pile shuffled. If all were `expert`'s, the
// chances would be too sure for any other bot.
PerSeat<double> ChancesIn(const Round& start, Dice& dice, int moves = 0) {
  if (moves == 0 && start.board().prompt != Prompt::kWindow)
    return Evaluate(start).wins;
  Hidden hidden = start.hidden();
  hidden.draw_pile = Hand(hidden.draw_pile).sorted();
  dice.Shuffle(0, 0, absl::MakeSpan(hidden.draw_pile));
  Round round(start.board(), hidden);
  NoObserver observer;
  CloseWindows(round, {dice, observer});
  for (; moves > 0 && !round.over(); --moves) {
    const Seat seat = round.asked().first();
    const auto bot = dice.Below(2) == 0 ? Expert : Careful;
    round.Answer(seat, bot(round.view(seat), 0), {dice, observer});
    CloseWindows(round, {dice, observer});
  }
  return Evaluate(round).wins;
}

}  // namespace

PerSeat<Estimate> ChancesWithAllHands(const Round& round) {
  const SeatSet seats = AllSeats(round.board().seats);
  PerSeat<Estimate> chances = {};
  if (round.over()) {
    const PerSeat<double> wins = Evaluate(round).wins;
    for (const Seat seat : seats) chances[seat].mean = wins[seat];
    return chances;
  }
  Dice dice(0);
  for (int i = 0; i < kShortPlayouts; ++i) {
    const PerSeat<double> wins = ChancesIn(round, dice, kMovesOfAPlayout);
    for (const Seat seat : seats)
      chances[seat].mean += wins[seat] / kShortPlayouts;
  }
  // The error is greatest for an even chance.
  for (const Seat seat : seats) {
    auto& [mean, error] = chances[seat];
    error =
        kErrorWithAllHands * std::sqrt(std::max(4 * mean * (1 - mean), 0.05));
  }
  return chances;
}

PerSeat<Estimate> ChancesSeenFrom(const Position& position) {
  const SeatSet seats = AllSeats(position.view().board.seats);
  PerSeat<Mean> samples;
  Dice dice(0);
  for (int i = 0; i < kSamplesOfAMoment; ++i) {
    const Round round = position.Sample(i);
    const PerSeat<double> wins = ChancesIn(round, dice);
    for (const Seat seat : seats) samples[seat].Add(wins[seat]);
  }
  PerSeat<Estimate> chances = {};
  for (const Seat seat : seats)
    chances[seat] = samples[seat].estimate().Plus(kErrorWithOneHand);
  return chances;
}

Estimate LuckSeenFrom(const Position& position, Draws draws) {
  const Seat seat = position.view().seat;
  draws.KeepOnly(seat);
  Mean luck;
  Dice dice(0);
  for (int i = 0; i < kSamplesOfADraw; ++i) {
    const Round round = position.Sample(i);
    const Round otherwise = draws.Alternative(round, i, kSamplesOfADraw, dice);
    const double chance = ChancesIn(round, dice)[seat];
    luck.Add(chance - ChancesIn(otherwise, dice)[seat]);
  }
  return luck.estimate().Plus(kErrorWithOneHand);
}

}  // namespace unoref
