#include <algorithm>
#include <cmath>
#include <vector>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/sampler.h"
#include "referee/game/chance/rng.h"
#include "referee/game/rules/round.h"

namespace unoref {
namespace {

constexpr int kBudget = 30'000;  // Simulated decisions for one real one.
constexpr int kLongestPlayout = 400;
constexpr int kGuessesPerCull = 16;

// Playouts are noisy, so an answer must beat the careful one by this many
// standard errors to replace it, and is dropped when it trails by as many.
constexpr double kConfidence = 1.5;

// An answer, and how much better it has done than the careful one on the same
// guesses.
struct Candidate {
  double Lead(double standard_errors) const {
    const double mean = sum / guesses;
    const double variance = std::max(0.0, squares / guesses - mean * mean);
    return mean + standard_errors * std::sqrt(variance / guesses);
  }

  Action action;
  int guesses = 0;
  double sum = 0;
  double squares = 0;
};

// The seat's gain from a round, in points. Going out is worth more than its
// points say, since they vary much and tell little.
int Payoff(const Round& round, Seat seat) {
  if (!round.over()) return 0;
  const Board& board = round.board();
  const PerSeat<int> points = round.Points();
  int lead = board.seats * points[seat];
  for (const int other : points) lead -= other;
  lead /= board.seats - 1;
  const int win = round.winner() == seat ? 100 : 0;
  if (board.options.scoring == Scoring::kWinnerCollects) return win + lead;
  return board.options.scoring == Scoring::kLowestWins ? win - lead
                                                       : win - lead / 4;
}

int PlayOut(Round round, Seat seat, const Action& action, Dice chance,
            int& budget) {
  NoObserver observer;
  round.Answer(seat, action, {chance, observer});
  int steps = 1;
  for (; steps < kLongestPlayout && !round.over(); ++steps) {
    const Seat next = round.asked().first();
    round.Answer(next, Careful(round.view(next), 0), {chance, observer});
  }
  budget -= steps;
  return Payoff(round, seat);
}

}  // namespace

Action Search(const View& view, uint32_t seed) {
  const Action careful = Careful(view, seed);
  // Whether a Wild Draw Four was a bluff depends on who played it, not on luck.
  if (view.board.challengeable) return careful;
  std::vector<Candidate> rivals;
  for (const Action& action : LegalActions(view)) {
    if (action != careful) rivals.push_back({.action = action});
  }
  if (rivals.empty()) return careful;
  const absl::StatusOr<Sampler> sampler = Sampler::Make(view, nullptr, false);
  if (!sampler.ok()) return careful;

  Rng rng(seed);
  for (int budget = kBudget; budget > 0 && !rivals.empty();) {
    for (int i = 0; i < kGuessesPerCull && budget > 0; ++i) {
      Dice chance(rng.Next());
      const Round round = sampler->Sample(chance);
      const int usual = PlayOut(round, view.seat, careful, chance, budget);
      for (Candidate& rival : rivals) {
        const double gain =
            PlayOut(round, view.seat, rival.action, chance, budget) - usual;
        ++rival.guesses;
        rival.sum += gain;
        rival.squares += gain * gain;
      }
    }
    std::erase_if(rivals,
                  [](const Candidate& c) { return c.Lead(kConfidence) <= 0; });
  }
  const auto assured = [](const Candidate& c) { return c.Lead(-kConfidence); };
  const auto best = std::ranges::max_element(rivals, {}, assured);
  return best != rivals.end() && assured(*best) > 0 ? best->action : careful;
}

}  // namespace unoref
