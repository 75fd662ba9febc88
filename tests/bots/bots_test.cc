#include "referee/game/bots/bots.h"

#include <gtest/gtest.h>

#include "referee/game/rules/notation.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

TEST(Bots, NeverFaultAndAlwaysCallUno) {
  PlayWildly(100, [](const Match& match, World, Rng& rng) {
    const View view = match.round().view(match.asked().first());
    for (const auto bot : {RandomAction, Careful, Search, Expert}) {
      if (bot == Search && rng.Below(100) > 0) continue;
      const Action action = bot(view, rng.Next());
      ASSERT_EQ(FindFault(view, action), Fault::kNone) << ToText(action);
      ASSERT_EQ(action.uno, action.lays_cards() &&
                                view.hand.size() - action.cards.size() == 1);
    }
  });
}

TEST(Bots, CarefulBeatsRandomUnderEveryPreset) {
  for (const char* preset : {"classic", "official", "party"}) {
    FragileFolder folder;
    const RunState state = PlayBuiltin(
        folder, Contest{.options = *Preset(preset), .matches = 100}.ToHeader(),
        {Careful, RandomAction});
    EXPECT_GT(state.tournament->tally(0).wins, 75) << preset;
  }
}

TEST(Bots, ExpertBeatsCarefulUnderEveryPreset) {
  for (const char* preset : {"classic", "official", "party"}) {
    FragileFolder folder;
    const RunState state = PlayBuiltin(
        folder, Contest{.options = *Preset(preset), .matches = 60}.ToHeader(),
        {Expert, Careful});
    EXPECT_GT(state.tournament->tally(0).wins, 40) << preset;
  }
}

// It changes only when the rules, the shuffle, a bot or the digest's encoding
// does. CI builds this with both GCC and Clang.
TEST(Bots, OneSeedGivesOneDigestOnEveryBuild) {
  FragileFolder folder;
  Contest contest = {
      .options = *Preset("party"), .agents = 4, .seats = 3, .matches = 3};
  contest.options.target = 100;
  const RunState state =
      PlayBuiltin(folder, contest.ToHeader(), {Careful, Search});
  EXPECT_EQ(ToHex(state.tournament->digest()),
            "0b78038cb3ff2713a7f98fb0a9fb717c1e64fe003a5c5e77f9d67a19ce36a6eb");
  FragileFolder other;
  EXPECT_EQ(ToHex(PlayBuiltin(other, contest.ToHeader(), {Expert, Careful})
                      .tournament->digest()),
            "b19c3e49f29ae4bad04b40ca246def930e007ed51b625aea85f602cf26e5153e");
}

}  // namespace
}  // namespace unoref
