#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "tests/support/played.h"

namespace unoref {
namespace {

using Schedule = stored::Schedule;

void CheckSchedule(const Contest& contest) {
  SCOPED_TRACE(testing::Message()
               << "format " << contest.format << ", " << contest.agents
               << " agents, " << contest.seats << " seats, paired "
               << contest.paired);
  const Played played(contest);
  ASSERT_TRUE(played.tournament.complete());
  ASSERT_TRUE(played.fixtures == Played(contest).fixtures);
  std::vector<std::vector<int>> sittings(contest.agents,
                                         std::vector<int>(contest.seats));
  for (const Fixture& fixture : played.fixtures) {
    ASSERT_EQ(std::set(fixture.agents.begin(), fixture.agents.end()).size(),
              contest.seats);
    const int turns = contest.paired ? (fixture.match - 1) % contest.seats : 0;
    const Fixture& first = played.fixtures[fixture.match - 1 - turns];
    ASSERT_EQ(fixture.deal, contest.paired
                                ? (fixture.match - 1) / contest.seats + 1
                                : fixture.match);
    for (Seat seat = 0; seat < contest.seats; ++seat) {
      ++sittings[fixture.agents[seat]][seat];
      ASSERT_EQ(fixture.agents[seat],
                first.agents[(seat + turns) % contest.seats]);
    }
  }
  for (const std::vector<int>& seats : sittings) {
    ASSERT_THAT(seats, testing::Each(seats[0]));
    ASSERT_GE(seats[0] * contest.seats, contest.matches);
  }
}

TEST(Formats, SeatsAreEvenNoAgentMeetsItselfAndTheScheduleRepeats) {
  Rng rng(1);
  for (const int format : {1, 2, 3, 4}) {
    for (int seats = kMinSeats; seats <= kMaxSeats; ++seats) {
      for (const int agents :
           {seats, seats + 1, 2 * seats - 1, 2 * seats, seats + rng.Below(40),
            seats == 2 ? 101 : 1000}) {
        for (const bool paired : {false, true}) {
          if (agents == 1000 && (paired || seats % 3 != 1)) continue;
          CheckSchedule({.agents = agents,
                         .seats = seats,
                         .matches = 1 + rng.Below(agents > 100 ? 3 : 30),
                         .format = static_cast<Schedule::Format>(format),
                         .paired = paired});
        }
      }
    }
  }
}

TEST(Formats, TwoSeatsPlayEveryPairInBothOrders) {
  for (const int agents : {2, 3, 6, 7}) {
    std::set<std::pair<int, int>> orders;
    const Played played(Contest{.agents = agents, .matches = 1});
    for (const Fixture& f : played.fixtures)
      orders.insert({f.agents[0], f.agents[1]});
    EXPECT_EQ(played.fixtures.size(), agents * (agents - 1));
    EXPECT_EQ(orders.size(), played.fixtures.size());
  }
}

TEST(Formats, TwentyAgentsAtTenSeatsNeed200MatchesAndMeetNearlyEvenly) {
  const Played played(Contest{.agents = 20, .seats = 10, .matches = 100});
  EXPECT_EQ(played.fixtures.size(), 200);
  EXPECT_EQ(played.Meetings().size(), 190);
  // The mean is 47.4.
  for (const auto& [pair, count] : played.Meetings())
    EXPECT_NEAR(count, 47.4, 3);
}

TEST(Formats, TheGauntletsFirstAgentIsAtEveryTable) {
  const Played played(Contest{.agents = 6,
                              .seats = 3,
                              .matches = 12,
                              .format = Schedule::FORMAT_GAUNTLET});
  EXPECT_EQ(played.tournament.tally(0).matches, played.fixtures.size());
  EXPECT_EQ(played.tournament.tally(5).matches, 12);
}

TEST(Formats, ShardsSplitTheDealsAndLoseNone) {
  for (const bool paired : {false, true}) {
    for (const int count : {1, 3, 7, 100}) {
      stored::Header header =
          Contest{.agents = 4, .seats = 3, .matches = 18, .paired = paired}
              .ToHeader();
      const Played whole(header);
      std::vector<Fixture> joined(whole.fixtures.size());
      size_t total = 0;
      for (int index = 0; index < count; ++index) {
        header.mutable_schedule()->mutable_shard()->set_count(count);
        header.mutable_schedule()->mutable_shard()->set_index(index);
        const Played shard(header);
        total += shard.fixtures.size();
        for (const Fixture& fixture : shard.fixtures) {
          EXPECT_EQ(fixture.deal % count, index);
          joined.at(fixture.match - 1) = fixture;
        }
      }
      EXPECT_EQ(total, joined.size());
      EXPECT_TRUE(joined == whole.fixtures);
    }
  }
}

}  // namespace
}  // namespace unoref
