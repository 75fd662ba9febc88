#include "replay/review/review.h"

#include <gtest/gtest.h>

#include <cmath>

#include "referee/game/bots/bots.h"
#include "replay/review/luck_of_run.h"
#include "replay/review/review_output.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

// Agent 0 plays single rounds against `careful`.
struct Reviewed {
  Reviewed(BuiltinBot bot, int rounds)
      : state(PlayBuiltin(folder,
                          Contest{.options = {.scoring = Scoring::kSingleRound},
                                  .matches = rounds}
                              .ToHeader(),
                          {bot, Careful})) {}

  Review With(int threads) const {
    return *ReviewAgent(folder, *state.plan, {.threads = threads},
                        [](int) { return true; });
  }

  FragileFolder folder;
  RunState state;
};

Action NamesItsWeakestColour(const View& view, uint32_t seed) {
  Action action = Careful(view, seed);
  if (action.colour == Colour::kNone) return action;
  action.colour = std::ranges::min(kColours, {}, [&](Colour colour) {
    return (view.hand.faces() & CardsOf(colour)).size();
  });
  return action;
}

Action NeverCalls(const View& view, uint32_t seed) {
  Action action = Expert(view, seed);
  action.uno = false;
  return action;
}

Action PassesOnItsTurn(const View& view, uint32_t seed) {
  return seed % 4 == 0 && view.board.prompt == Prompt::kTurn
             ? Action{.kind = Action::Kind::kPass}
             : Expert(view, seed);
}

TEST(Review, APlantedFlawHeadsIt) {
  for (const auto& [bot, kind] :
       {std::pair<BuiltinBot, MistakeKind>{NamesItsWeakestColour,
                                           MistakeKind::kColour},
        {NeverCalls, MistakeKind::kMissedCall},
        {PassesOnItsTurn, MistakeKind::kFault}}) {
    const Review review = Reviewed(bot, 30).With(1);
    ASSERT_FALSE(review.mistakes.empty());
    EXPECT_EQ(NameOf(review.kinds[0].kind).key, NameOf(kind).key);
    double sum = 0;
    for (const Review::KindTotal& total : review.kinds) sum += total.loss;
    EXPECT_NEAR(sum, review.loss.mean, 1e-9);
  }
}

TEST(Review, ItIsTheSameOnAnyNumberOfThreads) {
  const Reviewed reviewed(RandomAction, 6);
  const auto json = [&](int threads) {
    return ReviewJson(reviewed.With(threads), *reviewed.state.plan, "run", 100);
  };
  EXPECT_EQ(json(1), json(3));
}

TEST(Review, TheBarForAMistakeRisesWithTheDecisionsTested) {
  const Judgement three_errors = {.cost = {0.12, 0.04}};
  EXPECT_TRUE(three_errors.IsMistake(30));
  EXPECT_FALSE(three_errors.IsMistake(40));
  EXPECT_FALSE(Judgement{}.IsMistake(1));
}

// Returns, for agent 0, its luck and its wins less that luck.
std::pair<Mean, Mean> LuckIn(const Contest& contest,
                             const std::vector<BuiltinBot>& bots) {
  FragileFolder folder;
  const RunState state = PlayBuiltin(folder, contest.ToHeader(), bots);
  std::pair<Mean, Mean> means;
  const auto visit = [&](const MatchResult& result,
                         const PerSeat<double>& luck) {
    double sum = 0;
    for (const Seat seat : AllSeats(contest.seats)) {
      sum += luck[seat];
      if (result.fixture.agents[seat] != 0) continue;
      means.first.Add(luck[seat]);
      means.second.Add((result.seats[seat].rank == 1 ? 1 : 0) - luck[seat]);
    }
    EXPECT_NEAR(sum, 0, 1e-6);
  };
  EXPECT_EQ(ForEachMatchLuck(folder, *state.plan, contest.matches, 2, visit),
            absl::OkStatus());
  return means;
}

TEST(Luck, ItAveragesZeroAndExplainsMostOfARound) {
  constexpr int kRounds = 200;
  const auto [luck, skill] = LuckIn(
      {.options = {.scoring = Scoring::kSingleRound}, .matches = kRounds},
      {Careful, Careful});
  EXPECT_LT(std::abs(luck.estimate().mean), 3 * luck.estimate().error);
  // A plain result has the variance 0.25.
  EXPECT_LT(kRounds * std::pow(skill.estimate().error, 2), 0.04);
}

TEST(Luck, ItIsMeasuredUnderAnyRules) {
  for (int seed = 1; seed <= 12; ++seed) {
    Rng rng(seed);
    Contest contest = {
        .options = RandomOptions(rng), .seats = 2 + rng.Below(4), .matches = 1};
    contest.agents = contest.seats;
    contest.options.max_rounds = 2;
    EXPECT_LT(std::abs(LuckIn(contest, {}).first.estimate().mean), 3) << seed;
  }
}

}  // namespace
}  // namespace unoref
