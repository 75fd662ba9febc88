#include "referee/play/tournament/parameter_search.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace unoref {
namespace {

using Point = ParameterSearch::Point;

// Ten steps on a bowl that falls by 1 over the whole of each axis, with `noise`
// in each score, and as much again that a step's scores share.
Point SearchBowl(const Point& top, double noise, uint64_t seed) {
  Rng rng(seed);
  const auto luck = [&] {
    return noise * std::sqrt(12) * (rng.Next() / 0x1p32 - 0.5);
  };
  ParameterSearch search(static_cast<int>(top.size()));
  for (int step = 0; step < 10; ++step) {
    const std::vector<Point> points = search.Propose(12, step / 9.0, rng);
    std::vector<double> scores(points.size(), luck());
    for (size_t i = 0; i < points.size(); ++i) {
      scores[i] += luck();
      for (size_t axis = 0; axis < top.size(); ++axis)
        scores[i] -= std::pow(points[i][axis] - top[axis], 2);
    }
    search.AddStep(points, scores);
  }
  return search.best();
}

TEST(ParameterSearch, ItFindsTheTopOfABowlThroughNoise) {
  for (const Point& top :
       {Point{0.2}, {0.7, 0.1, 0.5}, {1, 0}, {0.3, 0.8, 0.6, 0.15}}) {
    EXPECT_THAT(SearchBowl(top, 0, 1),
                testing::Pointwise(testing::DoubleNear(0.02), top));
    EXPECT_THAT(SearchBowl(top, 0.03, 2),
                testing::Pointwise(testing::DoubleNear(0.1), top));
  }
}

TEST(ParameterSearch, EqualScoresLeaveAPointInTheSpace) {
  Rng rng(1);
  ParameterSearch search(2);
  search.AddStep(search.Propose(12, 0, rng), std::vector<double>(12, 7));
  EXPECT_THAT(search.best(),
              testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1))));
}

TEST(ParameterSearch, TheFirstStepHasAPointInEverySliceOfEveryAxis) {
  Rng rng(1);
  const std::vector<Point> points = ParameterSearch(3).Propose(12, 0, rng);
  for (int axis = 0; axis < 3; ++axis) {
    std::set<int> slices;
    for (const Point& point : points)
      slices.insert(static_cast<int>(12 * point[axis]));
    EXPECT_THAT(slices,
                testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  }
}

}  // namespace
}  // namespace unoref
