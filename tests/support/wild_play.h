// Matches under random options, in which seats say anything at all.
#ifndef TESTS_SUPPORT_WILD_PLAY_H_
#define TESTS_SUPPORT_WILD_PLAY_H_

#include <gtest/gtest.h>

#include "referee/bots/bots.h"
#include "referee/chance/luck.h"
#include "referee/rules/match.h"
#include "tests/support/rig.h"

namespace unoref {

inline Action WildAction(const View& view, Dice& dice) {
  const int choice = dice.Below(20);
  if (choice < 8) return Careful(view, 0);
  const ActionList legal = LegalActions(view);
  Action action = legal[dice.Below(legal.size())];
  if (choice == 8) action.uno = false;
  if (choice == 9) action.kind = static_cast<Action::Kind>(dice.Below(11));
  if (choice == 10) action.colour = static_cast<Colour>(dice.Below(5));
  if (choice == 11) action.cards.push_back(kDeck[dice.Below(kDeckSize)]);
  return action.WellFormed();
}

// Calls `check(match, world, dice)` before every answer of `count` matches.
template <typename Check>
void PlayWildly(int count, Observer& observer, Check check) {
  const Keys keys = DeriveKeys(SecretFromSeed("wild"), "");
  for (int seed = 1; seed <= count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Dice dice(seed);
    const Options options = RandomOptions(dice);
    const int seats = 2 + dice.Below(9);
    Match match(options, seats, 1 + dice.Below(30));
    Luck luck(keys, seed);
    const World world = {luck, observer};
    // A turn leads to at most a `drawn`, and a window for each copy of a card.
    int answers_left =
        options.max_rounds * (options.max_turns + 1) * (2 + 8 * seats);
    while (!match.over() && !testing::Test::HasFailure()) {
      ASSERT_GT(answers_left--, 0) << "the match does not end";
      if (match.needs_deal()) match.Deal(world);
      check(match, world, dice);
      const Seat seat = match.asked().first();
      match.Answer(seat, WildAction(match.round().view(seat), dice), world);
    }
  }
}

template <typename Check>
void PlayWildly(int count, Check check) {
  NoObserver observer;
  PlayWildly(count, observer, check);
}

}  // namespace unoref

#endif  // TESTS_SUPPORT_WILD_PLAY_H_
