// An UNO bot that looks ahead. It imagines the hidden cards many times, plays
// each answer out with the referee's engine, and takes the one that did best.
#include <memory>
#include <string>
#include <vector>

#include "unoref/agent.h"
#include "unoref/engine.h"

namespace sdk = unoref::sdk;

// For one decision, among all its answers. More is stronger, and slower.
constexpr int kPlayouts = 1500;
// What going out is worth, besides the round's points.
constexpr double kWinPoints = 100;
// Playouts are noisy, so an answer must beat `careful`'s by this many points.
constexpr double kMargin = 2;

class Searcher : public sdk::Bot {
 public:
  sdk::Answer Decide(const sdk::Decision& decision) override {
    sdk::Remember(decision, events_);
    if (decision.legal_size() == 1) return decision.legal(0);

    const sdk::Sampler sampler(decision, events_, /*infer=*/true);
    const sdk::Game game = sampler.Sample(0);
    std::vector<sdk::Action> answers = game.legal();
    const int playouts = 1 + kPlayouts / static_cast<int>(answers.size());
    answers.push_back(game.Ask("careful"));
    const std::vector<sdk::Value> values =
        sampler.Values(answers, playouts, decision.seed());

    size_t best = answers.size() - 1;
    double best_worth = Worth(values[best]) + kMargin;
    for (size_t i = 0; i < answers.size(); ++i) {
      if (Worth(values[i]) <= best_worth) continue;
      best = i;
      best_worth = Worth(values[i]);
    }
    const int percent = static_cast<int>(100 * values[best].wins);
    return {answers[best], "wins " + std::to_string(percent) + "%"};
  }

 private:
  static double Worth(const sdk::Value& value) {
    return kWinPoints * value.wins + value.points;
  }

  std::vector<sdk::Event> events_;  // Of the round so far.
};

int main() {
  return sdk::Serve([] { return std::make_unique<Searcher>(); });
}
