// Is one bot better than another? The statistics of `compare`
// (docs/ratings.md).
#pragma once

#include <array>
#include <cstdint>

#include "absl/types/span.h"

namespace unoref {

// How many samples had each score, with the scores evenly spaced from 0 to 1:
// three counts for single matches, five for pairs.
using ScoreCounts = absl::Span<const int64_t>;

// The log-likelihood ratio of a lead of `elo1` against one of `elo0`.
double LogLikelihoodRatio(ScoreCounts counts, double elo0, double elo1);

struct EloEstimate {
  double elo = 0;
  double margin = 0;  // Half the width of the 95% interval.
};

EloEstimate EstimateElo(ScoreCounts counts);

// A generalised sequential probability ratio test on pairs of matches, which
// errs 5% of the time at either hypothesis.
class SequentialTest {
 public:
  // In the order of results.proto, which counts from 1.
  enum class Verdict : uint8_t { kUndecided, kBetter, kNotBetter };

  // ln(0.95 / 0.05)
  static constexpr double kBound = 2.9444389791664403;

  SequentialTest(double elo0, double elo1) : elo0_(elo0), elo1_(elo1) {}

  // `half_points` is the first bot's over the pair, 0 to 4.
  void AddPair(int half_points);

  Verdict verdict() const;
  int pairs() const { return pairs_; }
  double ratio() const { return ratio_; }
  double elo0() const { return elo0_; }
  double elo1() const { return elo1_; }
  ScoreCounts counts() const { return counts_; }

 private:
  double elo0_;
  double elo1_;
  std::array<int64_t, 5> counts_ = {};
  int pairs_ = 0;
  double ratio_ = 0;
};

}  // namespace unoref
