#include "referee/play/tournament/match_queue.h"

#include <gmock/gmock.h>

#include "tests/support/rig.h"

namespace unoref {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

struct Queued {
  explicit Queued(const Contest& contest)
      : plan(*Plan::Make(contest.ToHeader())) {}

  std::vector<int> Take(int most) {
    std::vector<int> matches;
    for (const Fixture& fixture : queue.Take(most))
      matches.push_back(fixture.match);
    return matches;
  }

  void Record(int match) {
    tournament.Record({.fixture = *tournament.FixtureOf(match),
                       .seats = {{.rank = 1, .think_micros = {}},
                                 {.rank = 2, .think_micros = {}}}});
  }

  std::unique_ptr<const Plan> plan;
  Tournament tournament{*plan};
  MatchQueue queue{tournament};
};

TEST(MatchQueue, EachMatchGoesOutOnceThoughTheQueueIsMadeAgain) {
  Queued queued({.matches = 8});
  EXPECT_THAT(queued.Take(4), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(MatchQueue(queued.tournament, queued.queue.next()).Take(8)[0].match,
            5);
  EXPECT_THAT(queued.Take(8), ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(queued.Take(8), IsEmpty());
}

TEST(MatchQueue, ItLeavesOutMatchesThatHaveResults) {
  Queued queued({.matches = 6});
  for (const int match : {1, 4, 5}) queued.Record(match);
  EXPECT_THAT(queued.Take(6), ElementsAre(2, 3));
  EXPECT_THAT(queued.Take(6), ElementsAre(6));
}

TEST(MatchQueue, AStageWaitsForTheOneBefore) {
  Queued queued({.format = stored::Schedule::FORMAT_SWISS});
  EXPECT_THAT(queued.Take(6), ElementsAre(1, 2));
  queued.Record(2);
  EXPECT_THAT(queued.Take(6), IsEmpty());
  queued.Record(1);
  EXPECT_THAT(queued.Take(6), ElementsAre(3, 4));
}

TEST(TournamentDeathTest, AMatchIsNeverCountedTwice) {
  Queued queued({.matches = 8});
  queued.Record(1);
  EXPECT_DEATH(queued.Record(1), "a bug");
}

}  // namespace
}  // namespace unoref
