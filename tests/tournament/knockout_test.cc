#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "absl/strings/str_cat.h"
#include "referee/play/tournament/standings.h"
#include "tests/support/played.h"

namespace unoref {
namespace {

using testing::ElementsAre;
using Decider = Stage::Tie::Decider;

stored::Header KnockoutOf(int agents, int seats,
                          const std::string& seed = "test") {
  return Contest{.agents = agents,
                 .seats = seats,
                 .format = stored::Schedule::FORMAT_KNOCKOUT,
                 .seed = seed}
      .ToHeader();
}

std::vector<int> Ranks(const Played& played) {
  std::vector<int> ranks(played.plan->agents());
  for (const Standing& row : Standings(played.tournament))
    ranks[row.agent] = row.rank;
  return ranks;
}

std::vector<int> KnockoutRanks(int agents, int seats) {
  return Ranks(Played(KnockoutOf(agents, seats)));
}

const Stage::Table& FirstTable(const Played& played) {
  return played.tournament.format().stages()[0].tables[0];
}

std::optional<Decider> DeciderOf(const Stage::Table& table) {
  return table.tie ? std::optional(table.tie->decider) : std::nullopt;
}

int AllLevel(int /*agent*/, int /*match*/) { return 0; }

TEST(Knockout, ItRanksByTheStageReached) {
  EXPECT_THAT(KnockoutRanks(8, 2), ElementsAre(1, 2, 3, 3, 5, 5, 5, 5));
  EXPECT_THAT(KnockoutRanks(3, 2), ElementsAre(1, 2, 3));
  // Two of each table of three go on: six, then four, then the final's three.
  EXPECT_THAT(KnockoutRanks(6, 3), ElementsAre(1, 2, 3, 4, 5, 5));
  // Half a table and a bye would not fill the final, so the next best join it.
  EXPECT_THAT(KnockoutRanks(5, 4), ElementsAre(1, 2, 3, 4, 5));
}

TEST(Knockout, ADrawnFinalIsPlayedOnUntilATieBreakPartsThem) {
  const Played played(KnockoutOf(2, 2), [](int agent, int match) {
    return match == 8 ? agent : 0;
  });
  EXPECT_THAT(Ranks(played), ElementsAre(2, 1));
  EXPECT_EQ(played.tournament.matches(), 8);
  EXPECT_EQ(FirstTable(played).tie_breaks.size(), 3);
  EXPECT_EQ(DeciderOf(FirstTable(played)), Decider::kTieBreak);
}

TEST(Knockout, ATieBreakDecidesOnlyBetweenThoseWhoAreLevelAtTheCut) {
  // Two of three go on. Agent 0 is safe, and then comes last in the tie-break.
  const Played played(KnockoutOf(6, 3), [](int agent, int match) {
    if (match <= 6) return agent == 3 || agent == 4 ? -3 : -agent;
    return agent;
  });
  const Stage& first = played.tournament.format().stages()[0];
  ASSERT_TRUE(first.tables[0].agents == Seating({0, 3, 4}));
  EXPECT_EQ(first.tables[0].tie_breaks.size(), 1);
  EXPECT_TRUE(first.tables[1].tie_breaks.empty());
  EXPECT_EQ(Ranks(played)[3], 5);
  EXPECT_LT(Ranks(played)[4], 5);
  EXPECT_LT(Ranks(played)[0], 5);
}

TEST(Knockout, FinalistsWhoAreLevelBehindTheWinnerShareARank) {
  const Played played(KnockoutOf(4, 4), [](int agent, int) {
    return std::array{1, 0, 2, 1}[agent];
  });
  EXPECT_THAT(Ranks(played), ElementsAre(2, 4, 1, 2));
  EXPECT_EQ(played.tournament.matches(), 4);
}

TEST(Knockout, ALogOfVersion01KeepsItsRanksByTheOrderOfEntry) {
  stored::Header header = KnockoutOf(4, 4);
  header.mutable_schedule()->set_revision(0);
  EXPECT_THAT(Ranks(Played(header, AllLevel)), ElementsAre(1, 2, 3, 4));
}

TEST(Knockout, TheLotFollowsTheSecretAndNotTheOrderOfEntry) {
  int first_wins = 0;
  for (int seed = 0; seed < 200; ++seed) {
    stored::Header header = KnockoutOf(2, 2, absl::StrCat(seed));
    const Played played(header, AllLevel);
    ASSERT_EQ(played.tournament.matches(), 2 + 2 * kMaxTieBreaks);
    ASSERT_EQ(DeciderOf(FirstTable(played)), Decider::kLot);
    header.mutable_agents()->SwapElements(0, 1);
    ASSERT_EQ(Ranks(Played(header, AllLevel))[1], Ranks(played)[0]);
    first_wins += Ranks(played)[0] == 1 ? 1 : 0;
  }
  EXPECT_NEAR(first_wins, 100, 25);
}

TEST(Knockout, WithEveryMatchLevelItPlaysItsMostMatchesAndHasOneChampion) {
  for (int seats = kMinSeats; seats <= kMaxSeats; ++seats) {
    for (const int agents : {seats, seats + 1, 3 * seats + 2}) {
      const Played played(KnockoutOf(agents, seats), AllLevel);
      EXPECT_TRUE(played.tournament.complete());
      EXPECT_EQ(played.tournament.matches(),
                played.tournament.format().max_size());
      EXPECT_EQ(std::ranges::count(Ranks(played), 1), 1);
    }
  }
}

}  // namespace
}  // namespace unoref
