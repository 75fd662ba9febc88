#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

#include "tests/support/played.h"

namespace unoref {
namespace {

stored::Header CommonDealsHeader(int agents, int seats, int matches) {
  stored::Header header = Contest{.agents = agents,
                                  .seats = seats,
                                  .matches = matches,
                                  .format = stored::Schedule::FORMAT_GAUNTLET,
                                  .paired = true}
                              .ToHeader();
  header.mutable_schedule()->set_common_deals(true);
  return header;
}

stored::Header ComparisonHeader(int seats, int matches, double elo1) {
  stored::Header header =
      Contest{
          .agents = seats, .seats = seats, .matches = matches, .paired = true}
          .ToHeader();
  header.mutable_schedule()->mutable_test()->set_elo1(elo1);
  return header;
}

// Each seat of each deal has its luck, which a match keeps four times in five.
// It is Gumbel noise, so an agent's lead is its true lead in Elo.
class SeatLuck {
 public:
  MatchResult Play(const Fixture& fixture, const std::vector<double>& elo) {
    if (std::exchange(deal_, fixture.deal) != fixture.deal) Draw(dealt_);
    PerSeat<double> luck = dealt_;
    if (rng_.Below(5) == 0) Draw(luck);
    MatchResult result;
    result.fixture = fixture;
    const auto merit = [&](Seat seat) {
      return elo[fixture.agents[seat]] + luck[seat];
    };
    for (const Seat seat : AllSeats(fixture.agents.size())) {
      int& rank = result.seats.emplace_back().rank = 1;
      for (const Seat other : AllSeats(fixture.agents.size()))
        rank += merit(other) > merit(seat) ? 1 : 0;
    }
    return result;
  }

 private:
  void Draw(PerSeat<double>& luck) {
    for (double& one : luck)
      one = -std::log(-std::log((rng_.Next() + 0.5) / 0x1p32)) * 400 /
            std::numbers::ln10;
  }

  Rng rng_{1};
  int deal_ = 0;
  PerSeat<double> dealt_ = {};
};

TEST(CommonDeals, EveryCandidateHasEveryDealInEverySeatInTheSameCompany) {
  for (int seats = kMinSeats; seats <= kMaxSeats; ++seats) {
    const int candidates = 1 + seats % 4;
    const Played played(
        CommonDealsHeader(seats - 1 + candidates, seats, 3 * seats - 1));
    // By candidate: each deal and seating, with -1 in its own place.
    std::map<int, std::set<std::pair<int, std::vector<int>>>> tables;
    for (const Fixture& fixture : played.fixtures) {
      std::vector<int> seating(fixture.agents.begin(), fixture.agents.end());
      const int candidate =
          std::exchange(*std::ranges::max_element(seating), -1);
      tables[candidate].emplace(fixture.deal, seating);
    }
    ASSERT_EQ(tables.size(), candidates);
    ASSERT_EQ(played.fixtures.size(), 3 * seats * candidates);
    ASSERT_EQ(tables[seats - 1].size(), 3 * seats);
    for (const auto& [candidate, own] : tables)
      ASSERT_EQ(own, tables[seats - 1]);
  }
}

TEST(CommonDeals, TheIntervalOfAGapIsNarrowerAndStillCovers) {
  constexpr int kTournaments = 500;
  for (const int seats : {2, 4}) {
    const auto plan = *Plan::Make(CommonDealsHeader(seats + 2, seats, 600));
    std::vector<double> elo(seats + 2);
    elo[seats] = 30;
    SeatLuck luck;
    double covered = 0;
    double narrowing = 0;
    for (int i = 0; i < kTournaments; ++i) {
      Tournament tournament(*plan);
      for (int match = 1; match <= tournament.size(); ++match)
        tournament.Record(
            luck.Play(tournament.FixtureOf(match).value_or(Fixture()), elo));
      const Ratings ratings(tournament.outcomes());
      const double margin = ratings.Margin(seats, seats + 1);
      covered +=
          std::abs(ratings.elo(seats) - ratings.elo(seats + 1) - 30) <= margin
              ? 1.0 / kTournaments
              : 0;
      Outcomes apart = tournament.outcomes();
      apart.shares_deal.assign(apart.shares_deal.size(), false);
      if (i == 0) narrowing = margin / Ratings(apart).Margin(seats, seats + 1);
    }
    EXPECT_NEAR(covered, 0.955, 0.025) << seats;
    EXPECT_LT(narrowing, 0.8) << seats;
  }
}

TEST(Comparison, TheTwoSwapSeatsAtEachDistanceWhileTheOthersSitStill) {
  for (int seats = kMinSeats; seats <= kMaxSeats; ++seats) {
    const auto plan = *Plan::Make(ComparisonHeader(seats, 2 * (seats - 1), 10));
    const Tournament tournament(*plan);
    std::set<std::ptrdiff_t> distances;
    for (int match = 1; match <= tournament.size(); match += 2) {
      Fixture first = tournament.FixtureOf(match).value_or(Fixture());
      ASSERT_EQ(std::set(first.agents.begin(), first.agents.end()).size(),
                seats);
      ASSERT_EQ(first.deal, match / 2 + 1);
      const auto ours = std::ranges::find(first.agents, 0);
      const auto theirs = std::ranges::find(first.agents, 1);
      distances.insert(theirs - ours);
      std::iter_swap(ours, theirs);
      ++first.match;
      ASSERT_TRUE(tournament.FixtureOf(match + 1) == first);
    }
    EXPECT_EQ(distances.size(), seats - 1);
  }
}

// A rate of 5% over 400 tests has a standard error of 1.1%.
TEST(Comparison, AtFiveSeatsItStillErrsAboutOneTimeInTwenty) {
  const auto plan = *Plan::Make(ComparisonHeader(5, 100'000, 60));
  for (const auto& [lead, expected] : {std::pair(0.0, 0.05), {60.0, 0.95}}) {
    SeatLuck luck;
    int better = 0;
    for (int i = 0; i < 400; ++i) {
      Tournament tournament(*plan);
      for (int match = 1; !tournament.complete(); ++match)
        tournament.Record(
            luck.Play(tournament.FixtureOf(match).value_or(Fixture()),
                      {lead, 0, 200, -100, 0}));
      const auto& test = tournament.test();
      better +=
          test && test->verdict() == SequentialTest::Verdict::kBetter ? 1 : 0;
    }
    EXPECT_NEAR(better / 400.0, expected, 0.03);
  }
}

}  // namespace
}  // namespace unoref
