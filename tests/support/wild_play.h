// Matches under random options, in which seats say anything at all.
#pragma once

#include <gtest/gtest.h>

#include "referee/game/bots/bots.h"
#include "referee/game/chance/shuffler.h"
#include "referee/game/rules/match.h"
#include "tests/support/rig.h"

namespace unoref {

inline Action WildAction(const View& view, Rng& rng) {
  const int choice = rng.Below(20);
  if (choice < 8) return Careful(view, 0);
  const ActionList legal = LegalActions(view);
  Action action = legal[rng.Below(legal.size())];
  if (choice == 8) action.uno = false;
  if (choice == 9) action.kind = static_cast<Action::Kind>(rng.Below(11));
  if (choice == 10) action.colour = static_cast<Colour>(rng.Below(5));
  if (choice == 11) action.cards.push_back(kDeck[rng.Below(kDeckSize)]);
  return action.WellFormed();
}

// Calls `check(match, world, rng)` before every answer of `count` matches.
template <typename Check>
void PlayWildly(int count, Observer& observer, Check check) {
  const Keys keys = DeriveKeys(SecretFromSeed("wild"), "");
  for (int seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Rng rng(seed);
    const Options options = RandomOptions(rng);
    const int seats = 2 + rng.Below(9);
    Match match(options, seats, 1 + rng.Below(30));
    Shuffler shuffler(keys, seed);
    const World world = {shuffler, observer};
    // A turn leads to at most a `drawn`, and a window for each copy of a card.
    int answers_left =
        options.max_rounds * (options.max_turns + 1) * (2 + 8 * seats);
    while (!match.over() && !testing::Test::HasFailure()) {
      ASSERT_GT(answers_left--, 0) << "the match does not end";
      if (match.needs_deal()) match.Deal(world);
      check(match, world, rng);
      const Seat seat = match.asked().first();
      match.Answer(seat, WildAction(match.round().view(seat), rng), world);
    }
  }
}

template <typename Check>
void PlayWildly(int count, Check check) {
  NoObserver observer;
  PlayWildly(count, observer, check);
}

}  // namespace unoref
