// Trains `builtin:expert` and the evaluator from nothing, learns what a seat's
// choices give away, and writes the weights.

#include <fstream>
#include <future>
#include <iostream>
#include <string>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "referee/game/bots/bots.h"
#include "referee/game/bots/expert.h"
#include "referee/training/self_play.h"
#include "referee/training/tells.h"

namespace unoref {
namespace {

constexpr int kRoundsPerThread = 8;
constexpr int kReports = 10;

double ShareAgainstCareful(const NeuralNetwork& policy) {
  constexpr int kRounds = 4000;
  Dice dice(0);
  NoObserver observer;
  int wins = 0;
  for (int i = 0; i < kRounds; ++i) {
    Round round =
        DealRound({.scoring = Scoring::kSingleRound}, 2, dice, observer);
    while (!round.over()) {
      const View view = round.view(round.asked().first());
      round.Answer(view.seat,
                   view.seat == 0 ? BestAnswer(policy, view) : Careful(view, 0),
                   {dice, observer});
    }
    wins += round.winner() == 0 ? 1 : 0;
  }
  return 1.0 * wins / kRounds;
}

bool WriteWeights(absl::Span<const int16_t> weights, size_t per_line,
                  const std::string& path) {
  std::ofstream out(path);
  out << "// Written by `./dev train`.";
  for (size_t i = 0; i < weights.size(); ++i)
    out << (i % per_line == 0 ? "\n" : "") << weights[i] << ',';
  out << '\n';
  out.close();
  if (!out) std::cerr << "train_expert: cannot write " << path << '\n';
  return out.good();
}

bool Train(const std::string& folder, int rounds) {
  Learner policy(Rng(1));
  Learner evaluator(Rng(2));
  Rng seeds(3);
  const int steps = rounds / (2 * kRoundsPerThread);
  for (int step = 1; step <= steps; ++step) {
    const double left = 1 - 1.0 * step / steps;
    const auto play = [&](uint64_t seed) {
      return SelfPlay(policy, evaluator, kRoundsPerThread,
                      0.002 + 0.008 * left * left, seed);
    };
    std::future<Gradients> other =
        std::async(std::launch::async, play, seeds.Next());
    const Gradients first = play(seeds.Next());
    const Gradients second = other.get();
    const double rate = 0.002 * (0.01 + left);
    policy.Step(first.policy + second.policy, rate);
    evaluator.Step(first.evaluator + second.evaluator, rate);
    if (step * kReports % steps >= kReports) continue;
    std::cerr << absl::StrFormat(
        "%3.0f%% trained: it wins %.1f%% of rounds against careful\n",
        100 * (1 - left), 100 * ShareAgainstCareful(policy.Rounded()));
  }
  const NeuralNetwork trained = policy.Rounded();
  const auto expert = [&](const View& view) {
    return BestAnswer(trained, view);
  };
  const auto careful = [](const View& view) { return Careful(view, 0); };
  return WriteWeights(trained.weights, 32, folder + "/policy.inc") &&
         WriteWeights(evaluator.Rounded().weights, 32,
                      folder + "/evaluator.inc") &&
         WriteWeights(LearnTells(expert, rounds / 8), Tell::kKinds,
                      folder + "/expert_tells.inc") &&
         WriteWeights(LearnTells(careful, rounds / 8), Tell::kKinds,
                      folder + "/careful_tells.inc");
}

}  // namespace
}  // namespace unoref

int main(int argc, char** argv) {
  int rounds = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[2], &rounds) || rounds < 100) {
    std::cerr
        << "Usage: train_expert FOLDER ROUNDS, with at least 100 rounds\n";
    return 2;
  }
  return unoref::Train(argv[1], rounds) ? 0 : 1;
}
