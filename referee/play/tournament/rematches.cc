#include "referee/play/tournament/rematches.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "referee/game/chance/rng.h"
#include "referee/play/tournament/matching.h"

namespace unoref {
namespace {

// These are part of the format: with others, old logs would not verify.
constexpr int kMaxSwapsWeighed = 2'000'000;
constexpr int kMaxStepsWithoutGain = 1000;
constexpr int kAgentsWeighedInAStep = 8;

std::vector<int> RanksOf(absl::Span<const int16_t> standings) {
  std::vector<int> ranks(standings.size());
  for (int rank = 0; rank < std::ssize(standings); ++rank) {
    ranks[standings[rank]] = rank;
  }
  return ranks;
}

// The vertices are the ranks, and after them any bye.
void MatchUnmetPairs(const SwissHistory& history,
                     std::vector<int16_t>& places) {
  const int bye = static_cast<int>(places.size());
  const int fewest_byes = history.byes[places.back()];
  const auto joined = [&](int a, int b) {
    const int agent = history.standings[std::min(a, b)];
    return std::max(a, b) == bye
               ? history.byes[agent] == fewest_byes
               : history.meetings[agent][history.standings[std::max(a, b)]] ==
                     0;
  };
  const std::vector<int> ranks = RanksOf(history.standings);
  std::vector<int> mates(bye + bye % 2, kUnmatched);
  for (int place = 0; place < bye; place += 2) {
    const int a = ranks[places[place]];
    const int b = place + 1 < bye ? ranks[places[place + 1]] : bye;
    if (joined(a, b)) mates[mates[a] = b] = a;
  }
  MaximiseMatching(joined, mates);

  places.clear();
  for (int rank = 0; rank < bye; ++rank) {
    if (mates[rank] == kUnmatched) {
      const auto next = std::find(&mates[rank] + 1, &mates.back(), kUnmatched);
      mates[rank] = static_cast<int>(next - mates.data());
      *next = rank;
    }
    if (mates[rank] < rank || mates[rank] == bye) continue;
    places.push_back(history.standings[rank]);
    places.push_back(history.standings[mates[rank]]);
  }
  if (bye % 2 == 1) places.push_back(history.standings[mates[bye]]);
}

// A tabu search. Each step makes the best swap for an agent who has a rematch,
// even if that is for the worse, and those two then sit out a few steps.
class SwapSearch {
 public:
  SwapSearch(const SwissHistory& history, int seats,
             const std::vector<int16_t>& places)
      : history_(history),
        ranks_(RanksOf(history.standings)),
        seats_(seats),
        seated_(static_cast<int>(places.size()) / seats * seats),
        places_(places),
        free_from_(places.size()) {}

  // Returns the places with the fewest earlier meetings that it came upon.
  std::vector<int16_t> Run() {
    int total = 0;
    for (int at = 0; at < seated_; ++at) total += Meetings(places_[at], at);
    total /= 2;
    std::vector<int16_t> best = places_;
    int least = total;
    for (int gained_at = 0; least > 0 && weighed_ < kMaxSwapsWeighed &&
                            step_ - gained_at < kMaxStepsWithoutGain;
         ++step_) {
      const std::optional<Swap> swap = ChooseSwap();
      if (!swap) continue;
      std::swap(places_[swap->a], places_[swap->b]);
      for (const int at : {swap->a, swap->b}) {
        free_from_[places_[at]] = step_ + 1 + seeds_.Below(4);
      }
      total += swap->change;
      if (total >= least) continue;
      least = total;
      best = places_;
      gained_at = step_;
    }
    return best;
  }

 private:
  struct Swap {
    int change;    // In the sum of earlier meetings.
    int distance;  // In the standings.
    int a;
    int b;
  };

  // How often `agent` has met the others at the table of place `at`.
  int Meetings(int agent, int at) const {
    if (at >= seated_) return 0;
    const std::vector<uint8_t>& met = history_.meetings[agent];
    int sum = -met[places_[at]];
    for (const int other :
         absl::MakeSpan(places_).subspan(at - at % seats_, seats_)) {
      sum += met[other];
    }
    return sum;
  }

  bool MayMove(int at) const { return step_ >= free_from_[places_[at]]; }

  std::optional<Swap> ChooseSwap() {
    std::optional<Swap> best;
    const int start = seeds_.Below(seated_);
    for (int i = 0, left = kAgentsWeighedInAStep; i < seated_ && left > 0;
         ++i) {
      const int a = (start + i) % seated_;
      if (!MayMove(a) || Meetings(places_[a], a) == 0) continue;
      --left;
      WeighSwaps(a, best);
    }
    return best;
  }

  void WeighSwaps(int a, std::optional<Swap>& best) {
    const int one = places_[a];
    const int before = Meetings(one, a);
    for (int b = 0; b < std::ssize(places_); ++b, ++weighed_) {
      const int other = places_[b];
      if (a / seats_ == b / seats_ || !MayMove(b) ||
          (b >= seated_ && history_.byes[one] != history_.byes[other])) {
        continue;
      }
      const Swap swap = {
          Meetings(one, b) + Meetings(other, a) - before - Meetings(other, b),
          std::abs(ranks_[one] - ranks_[other]), a, b};
      if (!best || std::pair(swap.change, swap.distance) <
                       std::pair(best->change, best->distance)) {
        best = swap;
      }
    }
  }

  const SwissHistory& history_;
  const std::vector<int> ranks_;
  const int seats_;
  const int seated_;  // The places before the byes.
  std::vector<int16_t> places_;
  std::vector<int> free_from_;  // By agent: the step at which it may move.
  Rng seeds_;
  int step_ = 0;
  int weighed_ = 0;
};

}  // namespace

void AvoidRematches(const SwissHistory& history, int seats,
                    std::vector<int16_t>& places) {
  if (seats == 2) MatchUnmetPairs(history, places);
  places = SwapSearch(history, seats, places).Run();
}

}  // namespace unoref
