#include "referee/training/self_play.h"

#include <array>
#include <cmath>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/evaluator.h"
#include "referee/game/bots/expert.h"
#include "referee/game/bots/features.h"

namespace unoref {

namespace {

constexpr double kLambda = 0.7;

// Some seats are `careful`, so that the policy meets other habits, and the
// evaluator learns that bot's chances too.
SeatSet PickCarefulSeats(int seats, Dice& dice) {
  if (dice.Below(4) == 0) return AllSeats(seats);
  SeatSet careful;
  for (const Seat seat : AllSeats(seats)) {
    if (dice.Below(6) == 0) careful.insert(seat);
  }
  return careful;
}

// What a seat plays for, in wins. In a single round, points rank the losers.
double Utility(const Board& board, const Prospects& prospects, Seat seat) {
  const double lead = prospects.leads[seat] / LeadUnit(board);
  if (board.options.scoring != Scoring::kSingleRound)
    return 0.3 * prospects.wins[seat] + 0.5 * lead;
  return prospects.wins[seat] + (board.seats > 2 ? 0.25 * lead : 0);
}

Eigen::ArrayXf Softmax(const Eigen::ArrayXf& scores) {
  const Eigen::ArrayXf odds = (scores - scores.maxCoeff()).max(-30).exp();
  return odds / odds.sum();
}

class Experience {
 public:
  Experience(const NeuralNetwork& policy, const NeuralNetwork& evaluator,
             double temperature, uint64_t seed)
      : policy_(policy),
        evaluator_(evaluator),
        temperature_(temperature),
        dice_(seed) {}

  void PlayRound();
  Eigen::VectorXf PolicyGradient(const Learner& policy) const;
  Eigen::VectorXf EvaluatorGradient(const Learner& evaluator) const;

 private:
  struct Position {
    int seats;
    double lead_unit;
    Prospects expected;    // The mean over the answers, by their chances.
    Prospects next;        // After the answer that was given.
    bool strayed = false;  // The answer was not one that the policy would give.
    Prospects target = {};
  };

  Round After(const Round& round, const Action& answer) const;
  void Follow(Round& round, Position& position) const;
  void Choose(Round& round, Position& position);

  const NeuralNetwork& policy_;
  const NeuralNetwork& evaluator_;
  double temperature_;
  Dice dice_;
  SeatSet careful_;
  std::vector<Position> positions_;
  std::vector<Features> seats_;  // Each seat of each position.
  std::vector<Features> answers_;
  std::vector<float> slopes_;  // For each of `answers_`.
};

Round Experience::After(const Round& round, const Action& answer) const {
  Round next = round;
  Dice dice = dice_;
  NoObserver observer;
  next.Answer(round.board().turn, answer, {dice, observer});
  CloseWindows(next, {dice, observer});
  return next;
}

void Experience::Follow(Round& round, Position& position) const {
  round = After(round, Careful(round.view(round.board().turn), 0));
  position.expected = position.next = Evaluate(evaluator_, round, careful_);
}

void Experience::Choose(Round& round, Position& position) {
  const View view = round.view(round.board().turn);
  std::vector<Action> answers;
  ForEachCandidate(view,
                   [&](const Action& answer) { answers.push_back(answer); });
  const int count = static_cast<int>(answers.size());
  if (count == 1) return Follow(round, position);

  const AnswerFeatures features(view);
  std::vector<Prospects> prospects;
  Eigen::ArrayXf scores(count);
  Eigen::ArrayXf values(count);
  for (int i = 0; i < count; ++i) {
    answers_.push_back(features.Of(answers[i]));
    scores[i] =
        1.0F * policy_.Run(answers_.back())[0] / NeuralNetwork::kOutputOne;
    prospects.push_back(
        Evaluate(evaluator_, After(round, answers[i]), careful_));
    values[i] = Utility(view.board, prospects[i], view.seat);
  }
  const Eigen::ArrayXf chances = Softmax(scores);
  values -= temperature_ * chances.log();
  const Eigen::ArrayXf slopes = chances * ((chances * values).sum() - values);
  slopes_.insert(slopes_.end(), slopes.begin(), slopes.end());

  int chosen = 0;
  for (float left = dice_.Next() * 0x1p-32F; chosen < count - 1; ++chosen) {
    left -= chances[chosen];
    if (left < 0) break;
  }
  // The evaluator must also know the positions that good play avoids.
  if (dice_.Below(50) == 0) chosen = dice_.Below(count);
  for (int i = 0; i < count; ++i)
    position.expected.Add(chances[i], prospects[i]);
  position.next = prospects[chosen];
  round = After(round, answers[chosen]);
  position.strayed = chances[chosen] < 0.02;
}

void Experience::PlayRound() {
  NoObserver observer;
  Round round = DealAnyRound(dice_, observer);
  const int seats = round.board().seats;
  careful_ = PickCarefulSeats(seats, dice_);
  const auto first = std::ssize(positions_);
  while (!round.over()) {
    for (const Seat seat : AllSeats(seats))
      seats_.push_back(SeatFeatures(round, seat, careful_));
    Position& position = positions_.emplace_back(
        Position{seats, LeadUnit(round.board()), {}, {}});
    if (careful_.contains(round.board().turn)) {
      Follow(round, position);
    } else {
      Choose(round, position);
    }
    dice_.Next();
  }
  Prospects later = Evaluate(evaluator_, round, careful_);
  for (auto i = std::ssize(positions_) - 1; i >= first; --i) {
    Position& position = positions_[i];
    position.target = position.expected;
    if (!position.strayed) {
      position.target.Add(kLambda, later);
      position.target.Add(-kLambda, position.next);
    }
    later = position.target;
  }
}

Eigen::VectorXf Experience::PolicyGradient(const Learner& policy) const {
  Learner::Matrix slopes = Learner::Matrix::Zero(2, std::ssize(slopes_));
  slopes.row(0) = Eigen::RowVectorXf::Map(slopes_.data(), slopes.cols());
  return policy.Gradient(policy.Forward(answers_), slopes);
}

// The loss is the cross-entropy of the winner, and the squared error of the
// lead.
Eigen::VectorXf Experience::EvaluatorGradient(const Learner& evaluator) const {
  const Learner::Activations activations = evaluator.Forward(seats_);
  Learner::Matrix slopes = activations.back();
  int column = 0;
  for (const Position& position : positions_) {
    auto outputs = slopes.middleCols(column, position.seats);
    outputs.row(0) = Softmax(outputs.row(0));
    for (const Seat seat : AllSeats(position.seats)) {
      outputs(0, seat) -= position.target.wins[seat];
      outputs(1, seat) = 0.5 * (outputs(1, seat) - position.target.leads[seat] /
                                                       position.lead_unit);
    }
    column += position.seats;
  }
  return evaluator.Gradient(activations, slopes);
}

}  // namespace

Round DealRound(const Options& options, int seats, Dice& dice,
                Observer& observer) {
  Round round(options, seats);
  Pile deck = kDeck;
  dice.Shuffle(0, 0, absl::MakeSpan(deck));
  round.Deal(1, dice.Below(seats), deck, {dice, observer});
  return round;
}

Gradients SelfPlay(const Learner& policy, const Learner& evaluator, int rounds,
                   double temperature, uint64_t seed) {
  const NeuralNetwork policy_now = policy.Rounded();
  const NeuralNetwork evaluator_now = evaluator.Rounded();
  Experience experience(policy_now, evaluator_now, temperature, seed);
  for (int i = 0; i < rounds; ++i) experience.PlayRound();
  return {experience.PolicyGradient(policy),
          experience.EvaluatorGradient(evaluator)};
}

Round DealAnyRound(Dice& dice, Observer& observer) {
  static const std::array kOptions = {Options(), *Preset("official"),
                                      *Preset("party")};
  Options options =
      kOptions[std::array{0, 0, 0, 0, 0, 0, 1, 2, 2}[dice.Below(9)]];
  if (dice.Below(8) == 0) {
    options.stacking = static_cast<Stacking>(dice.Below(3));
    for (bool* rule : {&options.deflection, &options.cut, &options.multi_play,
                       &options.wild_four_colourless}) {
      *rule = dice.Below(2) == 1;
    }
    options.hand_size = 1 + dice.Below(10);
  }
  options.scoring =
      static_cast<Scoring>(std::array{0, 0, 0, 1, 2, 2, 2, 2}[dice.Below(8)]);
  options.max_turns = 400;
  const int table = dice.Below(20);
  const int seats = table < 14   ? 2
                    : table < 19 ? 3 + table % 2
                                 : 5 + dice.Below(6);
  return DealRound(options, seats, dice, observer);
}

}  // namespace unoref
