#include "referee/play/tournament/comparison.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "referee/game/chance/rng.h"

namespace unoref {
namespace {

using Verdict = SequentialTest::Verdict;

// Counts run from the worst score to the best. The first four rows, and the
// estimates below, are figures from fastchess's test suite.
TEST(Comparison, TheRatioHasItsReferenceValues) {
  struct Row {
    std::vector<int64_t> counts;
    double elo0, elo1, ratio;
  };
  for (const Row& row :
       std::vector<Row>{{{21184, 40708, 21404}, 0.5, 2.5, -1.57},
                        {{57030, 106593, 57433}, 0, 2, -2.59},
                        {{223, 9863, 21279, 10037, 246}, 0.5, 2.5, -3.07},
                        {{871, 26175, 55983, 26678, 821}, 0, 2, -4.98},
                        {{144, 3, 1, 0, 0}, -1500, -500, 4.87},
                        {{0, 0, 0, 0, 1}, 0, 10, 0.03},
                        {{0, 0, 102, 0, 0}, 0, 10, -2.97},
                        {{1, 0, 200, 0, 6}, 0, 10, 1.92}}) {
    EXPECT_NEAR(LogLikelihoodRatio(row.counts, row.elo0, row.elo1), row.ratio,
                0.01);
  }
}

TEST(Comparison, TheEstimateHasItsReferenceValues) {
  const EloEstimate singles = EstimateElo({96, 111, 136});
  EXPECT_NEAR(singles.elo, 40.70, 0.01);
  EXPECT_NEAR(singles.margin, 30.43, 0.01);
  const EloEstimate ahead = EstimateElo({34, 54, 63, 64, 75});
  EXPECT_NEAR(ahead.elo, 55.58, 0.01);
  EXPECT_NEAR(ahead.margin, 27.65, 0.01);
  const EloEstimate behind = EstimateElo({332, 433, 498, 333, 334});
  EXPECT_NEAR(behind.elo, -8.64, 0.01);
  EXPECT_NEAR(behind.margin, 10.33, 0.01);
}

TEST(Comparison, IdenticalBotsEndAtPair102) {
  SequentialTest test(0, 10);
  int pairs = 0;
  for (; test.verdict() == Verdict::kUndecided; ++pairs) test.AddPair(2);
  EXPECT_EQ(pairs, 102);
  EXPECT_EQ(test.verdict(), Verdict::kNotBetter);
}

// How often a test of 0 against `bound` Elo says `better` of a bot whose lead
// is `elo`, when `split` of all pairs go one match each.
double RateOfBetter(double elo, double bound, double split) {
  constexpr int kTests = 1000;
  const double lead = 1 / (1 + std::pow(10, -elo / 400)) - 0.5;
  const double both_won = (1 - split) / 2 + lead;
  Rng rng(1);
  int better = 0;
  for (int i = 0; i < kTests; ++i) {
    SequentialTest test(0, bound);
    while (test.verdict() == Verdict::kUndecided) {
      const double roll = rng.Next() / 0x1p32;
      test.AddPair(
          roll < split ? 2 : 4 * static_cast<int>(roll < split + both_won));
    }
    better += test.verdict() == Verdict::kBetter ? 1 : 0;
  }
  return 1.0 * better / kTests;
}

// A rate of 5% over 1,000 tests has a standard error of 0.7%.
TEST(Comparison, ItErrsAboutOneTimeInTwentyAtEachBound) {
  EXPECT_NEAR(RateOfBetter(0, 40, 0.5), 0.05, 0.02);
  EXPECT_NEAR(RateOfBetter(40, 40, 0.5), 0.95, 0.02);
}

TEST(Comparison, ItErrsNoMoreWhenNearlyAllPairsSplit) {
  EXPECT_LT(RateOfBetter(0, 10, 0.96), 0.07);
  EXPECT_GT(RateOfBetter(10, 10, 0.96), 0.93);
}

}  // namespace
}  // namespace unoref
