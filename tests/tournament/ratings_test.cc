#include "referee/play/tournament/ratings.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "referee/play/tournament/standings.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

MatchResult Result(int deal, const Seating& agents,
                   const std::vector<int>& ranks) {
  MatchResult result;
  result.fixture = {deal, deal, agents};
  for (const int rank : ranks) result.seats.emplace_back().rank = rank;
  return result;
}

Outcomes Duel(int wins, int losses, int ties) {
  Outcomes outcomes = {.agents = 2, .seats = 2};
  for (int i = 0; i < wins + losses + ties; ++i) {
    const bool won = i < wins;
    const bool lost = !won && i < wins + losses;
    outcomes.Add(Result(i + 1, {0, 1}, {lost ? 2 : 1, won ? 2 : 1}));
  }
  return outcomes;
}

TEST(Ratings, AtTwoSeatsTheyAreEloAndATieIsHalfAWin) {
  const Ratings ratings(Duel(1360, 960, 1110));
  EXPECT_NEAR(ratings.elo(0) - ratings.elo(1), 40.70, 0.01);
  EXPECT_NEAR(ratings.elo(0) + ratings.elo(1), 0, 1e-9);
}

TEST(Ratings, APerfectScoreIsFiniteAndToldApart) {
  const Ratings ratings(Duel(100, 0, 0));
  EXPECT_LT(ratings.elo(0), 600);
  EXPECT_GT(ratings.elo(0) - ratings.Margin(0), 0);
}

TEST(Ratings, TheyDoNotDependOnTheOrderOfMatchesAndTiedSeatsAreLevel) {
  std::vector<MatchResult> results = {Result(1, {0, 1, 2}, {1, 2, 2}),
                                      Result(2, {3, 1, 2}, {3, 1, 1}),
                                      Result(3, {2, 0, 1}, {1, 1, 1})};
  Outcomes forwards = {.agents = 4, .seats = 3};
  Outcomes backwards = forwards;
  for (int i = 0; i < 3; ++i) {
    forwards.Add(results[i]);
    backwards.Add(results[2 - i]);
  }
  EXPECT_NEAR(Ratings(forwards).elo(0), Ratings(backwards).elo(0), 1e-9);
  EXPECT_NEAR(Ratings(forwards).elo(1), Ratings(forwards).elo(2), 1e-9);
}

TEST(Ratings, AMatchThatARetiredAgentNeverBeganMovesNobody) {
  Outcomes outcomes = Duel(30, 20, 0);
  const double before = Ratings(outcomes).elo(0);
  MatchResult result = Result(99, {0, 1}, {1, 2});
  result.seats[1].retired = true;
  outcomes.Add(result);
  EXPECT_EQ(Ratings(outcomes).elo(0), before);
  result.seats[1].began = true;
  outcomes.Add(result);
  EXPECT_GT(Ratings(outcomes).elo(0), before);
}

// Each result is settled by the cards and by the play, which is worth `edge` to
// agent 0. Luck is what the cards would do between equals.
Outcomes LuckyDuel(int matches, double edge, Rng& rng) {
  Outcomes outcomes = {.agents = 2, .seats = 2};
  for (int match = 1; match <= matches; ++match) {
    const bool cards_win = rng.Below(2) == 0;
    const bool by_play = rng.Below(1000) < 1000 * edge;
    const bool won = by_play || (rng.Below(40) == 0 ? !cards_win : cards_win);
    PerSeat<double> luck = {};
    luck[0] = cards_win ? 0.5 : -0.5;
    luck[1] = -luck[0];
    outcomes.Add(Result(match, {0, 1}, {won ? 1 : 2, won ? 2 : 1}), &luck);
  }
  return outcomes;
}

TEST(Ratings, WithoutLuckTheyKeepTheirMeanAndCoverTheTruthMoreTightly) {
  constexpr int kTournaments = 400;
  const double truth = 400 * std::log10(0.55 / 0.45);
  Rng rng(1);
  double mean = 0;
  double margin = 0;
  double covered = 0;
  for (int i = 0; i < kTournaments; ++i) {
    const Ratings ratings(LuckyDuel(300, 0.1, rng));
    const double lead = ratings.elo(0) - ratings.elo(1);
    mean += lead / kTournaments;
    margin += ratings.Margin(0, 1) / kTournaments;
    covered +=
        std::abs(lead - truth) <= ratings.Margin(0, 1) ? 1.0 / kTournaments : 0;
  }
  EXPECT_NEAR(mean, truth, 1.5);
  EXPECT_NEAR(covered, 0.95, 0.025);
  EXPECT_LT(margin, 0.6 * Ratings(Duel(165, 135, 0)).Margin(0, 1));
}

TEST(Ratings, LuckThatDecidedNothingHardlyMovesThem) {
  Rng rng(1);
  EXPECT_NEAR(Ratings(LuckyDuel(100, 1, rng)).elo(0),
              Ratings(Duel(100, 0, 0)).elo(0), 10);
}

struct Coverage {
  double covered = 0;
  double margin = 0;
};

// Plays seeded tournaments between agents `step` Elo apart. Each seat's luck is
// Gumbel noise, which makes the order Plackett-Luce, and a match of a paired
// deal keeps the deal's luck with the chance `kept`.
Coverage Simulate(const Contest& contest, double step, double kept = 0) {
  constexpr int kTournaments = 400;
  const auto plan = *Plan::Make(contest.ToHeader());
  const auto truth = [&](int agent) {
    return step * (agent - (contest.agents - 1) / 2.0);
  };
  Rng rng(1);
  const auto uniform = [&] { return (rng.Next() + 0.5) / 0x1p32; };
  const Tournament tournament(*plan);
  Coverage coverage;
  for (int i = 0; i < kTournaments; ++i) {
    Outcomes outcomes = {.agents = contest.agents, .seats = contest.seats};
    std::vector<double> luck(contest.seats);
    for (int match = 1; match <= tournament.size(); ++match) {
      const Fixture fixture = tournament.FixtureOf(match).value_or(Fixture());
      if (fixture.deal != outcomes.last_deal || uniform() >= kept) {
        for (double& l : luck)
          l = -std::log(-std::log(uniform())) * 400 / std::numbers::ln10;
      }
      std::vector<int> ranks(contest.seats, 1);
      for (const Seat a : AllSeats(contest.seats)) {
        for (const Seat b : AllSeats(contest.seats)) {
          const double gap =
              truth(fixture.agents[b]) - truth(fixture.agents[a]);
          ranks[a] += gap + luck[b] > luck[a] ? 1 : 0;
        }
      }
      outcomes.Add(Result(fixture.deal, fixture.agents, ranks));
    }
    const Ratings ratings(outcomes);
    for (int agent = 0; agent < contest.agents; ++agent) {
      const double share = 1.0 / (kTournaments * contest.agents);
      const bool inside =
          std::abs(ratings.elo(agent) - truth(agent)) <= ratings.Margin(agent);
      coverage.covered += inside ? share : 0;
      coverage.margin += share * ratings.Margin(agent);
    }
  }
  return coverage;
}

TEST(Ratings, IntervalsCoverTheTruthAbout95TimesIn100) {
  EXPECT_NEAR(Simulate({.agents = 6, .matches = 100}, 40).covered, 0.95, 0.015);
  EXPECT_NEAR(Simulate({.agents = 7, .seats = 4, .matches = 60}, 40).covered,
              0.95, 0.015);
  EXPECT_NEAR(Simulate({.agents = 12, .seats = 10, .matches = 30}, 20).covered,
              0.95, 0.015);
}

TEST(Ratings, PairedDealsNarrowTheIntervalsWhichStillCover) {
  const Contest contest = {.agents = 4, .matches = 300, .paired = true};
  const Coverage unlike = Simulate(contest, 20, 0);
  const Coverage alike = Simulate(contest, 20, 0.8);
  EXPECT_NEAR(unlike.covered, 0.95, 0.02);
  EXPECT_NEAR(alike.covered, 0.96, 0.02);
  EXPECT_LT(alike.margin, 0.65 * unlike.margin);
}

TEST(Ratings, TheDryRunForetellsTheMargin) {
  EXPECT_NEAR(Simulate({.agents = 2, .matches = 100}, 0).margin,
              ExpectedMargin(2, 2, 100), 1);
  EXPECT_NEAR(Simulate({.agents = 7, .seats = 4, .matches = 60}, 0).margin,
              ExpectedMargin(7, 4, 60), 1.5);
}

TEST(Standings, CloseNeighboursAreMarkedWithTheMatchesThatWouldPartThem) {
  const auto standings = [](int matches) {
    const auto plan = *Plan::Make(Contest{.matches = matches}.ToHeader());
    Tournament tournament(*plan);
    for (int match = 1; match <= matches; ++match) {
      const bool won = match % 20 < 11;
      tournament.Record(Result(match, {0, 1}, {won ? 1 : 2, won ? 2 : 1}));
    }
    return Standings(tournament);
  };
  EXPECT_TRUE(standings(100)[1].close_to_previous);
  EXPECT_NEAR(standings(100)[1].matches_to_separate, 286, 5);
  EXPECT_TRUE(standings(380)[1].close_to_previous);
  EXPECT_FALSE(standings(400)[1].close_to_previous);
}

}  // namespace
}  // namespace unoref
