// Finds the top of a function that can only be measured with much noise: the
// statistics of `tune` (docs/experiments.md).

#pragma once

#include <vector>

#include "referee/game/chance/rng.h"
namespace unoref {

class ParameterSearch {
 public:
  // One number from 0 to 1 for each parameter.
  using Point = std::vector<double>;

  explicit ParameterSearch(int parameters) : best_(parameters, 0.5) {}

  // Points that are spread evenly over a box about `best`. The box is the whole
  // space when `progress` is 0, and is smallest at 1.
  std::vector<Point> Propose(int count, double progress, Rng& rng) const;

  // Scores that were measured on the same deals, and so share some luck.
  void AddStep(const std::vector<Point>& points,
               const std::vector<double>& scores);

  // The top of a smooth surface through all the scores. The point with the best
  // score would mostly be the luckiest.
  const Point& best() const { return best_; }

 private:
  std::vector<Point> points_;
  std::vector<double> scores_;
  std::vector<int> steps_;  // Of each point.
  Point best_;
};

}  // namespace unoref
