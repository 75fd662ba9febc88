#include "referee/play/tournament/parameter_search.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace unoref {

namespace {

// Scores that are close together say little of where the top is.
constexpr double kNarrowestBox = 0.4;
// As variances, where that of one score's own luck is 1.
constexpr double kLuckOfStep = 2;
constexpr double kDoubtOfMean = 1000;
constexpr int kClimbingGrid = 500;

// The mean of a Gaussian process: a weighted bell about each point.
struct Surface {
  Eigen::ArrayXd SquaredDistances(const Eigen::RowVectorXd& from) const {
    return (points.rowwise() - from).rowwise().squaredNorm();
  }
  Eigen::ArrayXd Bells(const Eigen::ArrayXd& squared_distances) const {
    return (squared_distances / (-2 * width * width)).exp();
  }
  double Height(const Eigen::ArrayXd& squared_distances) const {
    return (Bells(squared_distances) * weights).sum();
  }

  Eigen::MatrixXd points;  // One in each row.
  double width = 1;
  Eigen::ArrayXd weights = {};
};

// Of some widths and strengths against the noise, it takes the likeliest.
Surface FitSurface(const Eigen::MatrixXd& points, const Eigen::VectorXd& scores,
                   const std::vector<int>& steps) {
  const Eigen::Index count = points.rows();
  Eigen::MatrixXd luck = Eigen::MatrixXd::Identity(count, count);
  for (Eigen::Index i = 0; i < count; ++i) {
    for (Eigen::Index j = 0; j < count; ++j) {
      luck(i, j) += kDoubtOfMean + (steps[i] == steps[j] ? kLuckOfStep : 0);
    }
  }
  Surface best = {points};
  double least_surprise = std::numeric_limits<double>::infinity();
  for (const double width : {0.15, 0.25, 0.4, 0.7, 1.3}) {
    Surface surface = {points,
                       width * std::sqrt(static_cast<double>(points.cols()))};
    Eigen::MatrixXd bells(count, count);
    for (Eigen::Index i = 0; i < count; ++i) {
      bells.col(i) = surface.Bells(surface.SquaredDistances(points.row(i)));
    }
    for (const double strength : {0.3, 3.0, 3e1, 3e2, 3e3, 3e4, 3e5}) {
      const Eigen::LLT<Eigen::MatrixXd> factors(strength * bells + luck);
      const Eigen::VectorXd weights = factors.solve(scores);
      // Minus twice the log-likelihood, at the likeliest size of the noise.
      const double surprise =
          static_cast<double>(count) * std::log(scores.dot(weights) + 1e-9) +
          2 * factors.matrixLLT().diagonal().array().log().sum();
      if (surprise >= least_surprise) continue;
      least_surprise = surprise;
      surface.weights = weights;
      best = surface;
    }
  }
  return best;
}

// From the highest of the points, along one axis at a time.
Eigen::RowVectorXd Climb(const Surface& surface) {
  Eigen::RowVectorXd top;
  double height = -std::numeric_limits<double>::infinity();
  for (Eigen::Index i = 0; i < surface.points.rows(); ++i) {
    const double here =
        surface.Height(surface.SquaredDistances(surface.points.row(i)));
    if (here <= height) continue;
    height = here;
    top = surface.points.row(i);
  }
  for (Eigen::Index turn = 0; turn < 5 * top.size(); ++turn) {
    const Eigen::Index axis = turn % top.size();
    const Eigen::ArrayXd along = surface.points.col(axis);
    const Eigen::ArrayXd across =
        surface.SquaredDistances(top) - (along - top[axis]).square();
    for (int i = 0; i <= kClimbingGrid; ++i) {
      const double place = 1.0 * i / kClimbingGrid;
      const double here = surface.Height(across + (along - place).square());
      if (here <= height) continue;
      height = here;
      top[axis] = place;
    }
  }
  return top;
}

}  // namespace

// A Latin hypercube: on each axis, one point falls in each of `count` slices.
std::vector<ParameterSearch::Point> ParameterSearch::Propose(int count,
                                                             double progress,
                                                             Rng& rng) const {
  const double size = std::pow(kNarrowestBox, progress);
  std::vector<Point> points(count);
  std::vector<int> slices(count);
  std::iota(slices.begin(), slices.end(), 0);
  for (const double centre : best_) {
    const double low = std::clamp(centre - size / 2, 0.0, 1 - size);
    for (int i = 0; i < count; ++i) {
      std::swap(slices[i], slices[i + rng.Below(count - i)]);
      points[i].push_back(low +
                          size * (slices[i] + rng.Next() / 0x1p32) / count);
    }
  }
  return points;
}

void ParameterSearch::AddStep(const std::vector<Point>& points,
                              const std::vector<double>& scores) {
  points_.insert(points_.end(), points.begin(), points.end());
  scores_.insert(scores_.end(), scores.begin(), scores.end());
  steps_.resize(points_.size(), steps_.empty() ? 0 : steps_.back() + 1);
  Eigen::MatrixXd rows(points_.size(), best_.size());
  for (Eigen::Index i = 0; i < rows.rows(); ++i) {
    rows.row(i) = Eigen::RowVectorXd::Map(points_[i].data(), rows.cols());
  }
  const auto all = Eigen::ArrayXd::Map(scores_.data(), rows.rows());
  Eigen::RowVectorXd::Map(best_.data(), rows.cols()) =
      Climb(FitSurface(rows, all - all.mean(), steps_));
}

}  // namespace unoref
