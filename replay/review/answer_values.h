// What each answer to a decision is worth, from what the seat knew. The hidden
// cards are sampled, and the evaluator values the position after each answer.
// docs/review.md gives the method.

#pragma once

#include <cmath>
#include <vector>

#include "absl/types/span.h"
#include "referee/game/bots/sampler.h"

namespace unoref {

// How far an estimate is from what `expert`'s real play gives, as a root mean
// square: a chance with every hand seen, a chance from a seat's view, and one
// answer's gain on another. `./dev bench --only review` measures them.
inline constexpr double kErrorWithAllHands = 0.12;
inline constexpr double kErrorWithOneHand = 0.03;
inline constexpr double kErrorOfAGain = 0.04;

// A mean and its standard error.
struct Estimate {
  Estimate Plus(double other_error) const {
    return {mean, std::hypot(error, other_error)};
  }

  double mean = 0;
  double error = 0;
};

// Sums weighted samples.
class Mean {
 public:
  void Add(double value, double weight = 1);
  Estimate estimate() const;

 private:
  double weights_ = 0;
  double sum_ = 0;
  // The same with each weight squared.
  double square_weights_ = 0;
  double square_sum_ = 0;
  double squares_ = 0;
};

// One seat's position, to sample. The same seed gives the same samples.
class Position {
 public:
  // `view` must be of a real round.
  Position(const View& view, const Knowledge& knowledge, uint64_t seed);

  View view() const { return sampler_.view(); }
  Round Sample(int number) const;

 private:
  Sampler sampler_;
  uint64_t seed_;
};

// Each error includes the evaluator's.
struct AnswerValue {
  Action answer;
  Estimate chance;  // Of going on to win the round.
  Estimate gain;    // Over the first answer.
};

// Every legal answer, from the best down, by a first and rough look. It uses
// other samples than MeasureAnswers, which so has no bias towards its choice.
std::vector<Action> RankAnswers(const Position& position);

// The answers need not be legal.
std::vector<AnswerValue> MeasureAnswers(const Position& position,
                                        absl::Span<const Action> answers);

}  // namespace unoref
