#include "referee/game/bots/evaluator.h"

#include <cmath>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/features.h"

namespace unoref {

namespace {

constexpr NeuralNetwork kEvaluator = {{
#include "referee/game/bots/evaluator.inc"
}};

Prospects Outcome(const Round& round) {
  const int seats = round.board().seats;
  const PerSeat<int> points = round.Points();
  const int sign =
      round.board().options.scoring == Scoring::kWinnerCollects ? 1 : -1;
  int total = 0;
  for (const int each : points) total += each;
  Prospects outcome;
  for (const Seat seat : AllSeats(seats)) {
    outcome.wins[seat] = round.winner() == kNoSeat ? 1.0 / seats : 0;
    outcome.leads[seat] = sign * (seats * points[seat] - total) / (seats - 1.0);
  }
  if (round.winner() != kNoSeat) outcome.wins[round.winner()] = 1;
  return outcome;
}

}  // namespace

Prospects Evaluate(const Round& round, SeatSet careful) {
  return Evaluate(kEvaluator, round, careful);
}

Prospects Evaluate(const NeuralNetwork& evaluator, const Round& round,
                   SeatSet careful) {
  if (round.over()) return Outcome(round);
  const SeatSet seats = AllSeats(round.board().seats);
  Prospects prospects;
  double odds = 0;
  double leads = 0;
  for (const Seat seat : seats) {
    const auto [log_odds, lead] =
        evaluator.Run(SeatFeatures(round, seat, careful));
    prospects.wins[seat] = std::exp(
        std::clamp(1.0 * log_odds / NeuralNetwork::kOutputOne, -50.0, 50.0));
    prospects.leads[seat] =
        LeadUnit(round.board()) * lead / NeuralNetwork::kOutputOne;
    odds += prospects.wins[seat];
    leads += prospects.leads[seat];
  }
  for (const Seat seat : seats) {
    prospects.wins[seat] /= odds;
    prospects.leads[seat] -= leads / seats.size();
  }
  return prospects;
}

void CloseWindows(Round& round, World world) {
  while (round.board().prompt == Prompt::kWindow) {
    const Seat seat = round.asked().first();
    round.Answer(seat, Careful(round.view(seat), 0), world);
  }
}

}  // namespace unoref
