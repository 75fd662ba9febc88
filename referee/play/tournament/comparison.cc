#include "referee/play/tournament/comparison.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace unoref {
namespace {

double ExpectedScore(double elo) { return 1 / (1 + std::pow(10, -elo / 400)); }

// The sum over the samples of `term(score)`, where an unseen score counts as
// `unseen` samples.
template <typename Term>
double Sum(ScoreCounts counts, double unseen, Term term) {
  double sum = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const double count = std::max(static_cast<double>(counts[i]), unseen);
    sum += count * term(static_cast<double>(i) /
                        static_cast<double>(counts.size() - 1));
  }
  return sum;
}

// Of the likeliest distribution whose mean is `mean`, up to a constant. The
// usual approximation by mean and variance will not do: nearly all pairs of
// close bots split, and it then calls equal bots better far too often.
double LogLikelihood(ScoreCounts counts, double mean) {
  constexpr double kUnseen = 0.001;
  double low = -1 / (1 - mean);
  double high = 1 / mean;
  double theta = 0;
  for (int step = 0; step < 50; ++step) {
    theta = std::midpoint(low, high);
    const double slope = Sum(counts, kUnseen, [&](double score) {
      return (score - mean) / (1 + theta * (score - mean));
    });
    (slope > 0 ? low : high) = theta;
  }
  return -Sum(counts, kUnseen,
              [&](double score) { return std::log1p(theta * (score - mean)); });
}

}  // namespace

double LogLikelihoodRatio(ScoreCounts counts, double elo0, double elo1) {
  return LogLikelihood(counts, ExpectedScore(elo1)) -
         LogLikelihood(counts, ExpectedScore(elo0));
}

EloEstimate EstimateElo(ScoreCounts counts) {
  const double samples = Sum(counts, 0, [](double) { return 1.0; });
  if (samples == 0) return {};
  const double mean = Sum(counts, 0, [](double s) { return s; }) / samples;
  const double error =
      std::sqrt(
          Sum(counts, 0, [&](double s) { return (s - mean) * (s - mean); })) /
      samples;
  // A perfect score counts as a quarter of a sample short, to stay finite.
  const auto elo = [&](double score) {
    const double least = 0.25 / samples;
    return 400 * std::log10(1 / (1 - std::clamp(score, least, 1 - least)) - 1);
  };

  return {.elo = elo(mean),
          .margin = (elo(mean + 1.96 * error) - elo(mean - 1.96 * error)) / 2};
}

void SequentialTest::AddPair(int half_points) {
  ++counts_[half_points];
  ++pairs_;
  ratio_ = LogLikelihoodRatio(counts_, elo0_, elo1_);
}

SequentialTest::Verdict SequentialTest::verdict() const {
  if (ratio_ >= kBound) return Verdict::kBetter;
  return ratio_ <= -kBound ? Verdict::kNotBetter : Verdict::kUndecided;
}

}  // namespace unoref
