#include "replay/review/answer_values.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "referee/game/bots/evaluator.h"

namespace unoref {

namespace {

constexpr int kSamplesToRank = 48;
constexpr int kSamplesToMeasure = 96;

double ChanceAfter(Round round, Seat seat, const Action& answer, int sample) {
  Dice dice(sample);
  NoObserver observer;
  round.Answer(seat, answer, {dice, observer});
  CloseWindows(round, {dice, observer});
  return Evaluate(round).wins[seat];
}

}  // namespace

void Mean::Add(double value, double weight) {
  weights_ += weight;
  sum_ += weight * value;
  square_weights_ += weight * weight;
  square_sum_ += weight * weight * value;
  squares_ += weight * weight * value * value;
}

Estimate Mean::estimate() const {
  if (weights_ == 0) return {};
  const double mean = sum_ / weights_;
  const double spread =
      squares_ - 2 * mean * square_sum_ + mean * mean * square_weights_;
  return {mean, std::sqrt(std::max(spread, 0.0)) / weights_};
}

Position::Position(const View& view, const Knowledge& knowledge, uint64_t seed)
    : sampler_(*Sampler::Make(view, &knowledge, /*infer=*/true)), seed_(seed) {}

Round Position::Sample(int number) const {
  Dice dice(seed_ << 10 | number);
  return sampler_.Sample(dice);
}

std::vector<Action> RankAnswers(const Position& position) {
  const std::vector<Action> answers = AllLegalActions(position.view());
  // Each answer's total, negated, and its index.
  std::vector<std::pair<double, size_t>> totals(answers.size());
  for (size_t i = 0; i < totals.size(); ++i) totals[i].second = i;
  for (int i = 0; i < kSamplesToRank && answers.size() > 1; ++i) {
    const Round round = position.Sample(kSamplesToMeasure + i);
    for (auto& [total, index] : totals)
      total -= ChanceAfter(round, position.view().seat, answers[index], i);
  }
  std::ranges::sort(totals);
  std::vector<Action> ranked;
  ranked.reserve(answers.size());
  for (const auto& [total, index] : totals) ranked.push_back(answers[index]);
  return ranked;
}

std::vector<AnswerValue> MeasureAnswers(const Position& position,
                                        absl::Span<const Action> answers) {
  std::vector<Mean> chances(answers.size());
  std::vector<Mean> gains(answers.size());
  for (int sample = 0; sample < kSamplesToMeasure; ++sample) {
    const Round round = position.Sample(sample);
    double first = 0;
    for (size_t i = 0; i < answers.size(); ++i) {
      const double chance =
          ChanceAfter(round, position.view().seat, answers[i], sample);
      if (i == 0) first = chance;
      chances[i].Add(chance);
      gains[i].Add(chance - first);
    }
  }
  std::vector<AnswerValue> values;
  values.reserve(answers.size());
  for (size_t i = 0; i < answers.size(); ++i) {
    values.push_back({answers[i], chances[i].estimate().Plus(kErrorWithOneHand),
                      gains[i].estimate().Plus(i > 0 ? kErrorOfAGain : 0)});
  }
  return values;
}

}  // namespace unoref
