#pragma once

#include <cstdint>
#include <utility>

#include "referee/game/chance/rng.h"
#include "referee/game/rules/round.h"

namespace unoref {

// Quick shuffles for imagined games. Real cards come from a Shuffler.
class Dice final : public Chance {
 public:
  explicit Dice(uint64_t seed) : rng_(seed) {}

  void Shuffle(int /*round*/, int /*count*/, absl::Span<Card> cards) override {
    for (int i = static_cast<int>(cards.size()); i > 1; --i) {
      std::swap(cards[i - 1], cards[rng_.Below(i)]);
    }
  }

  uint32_t Next() { return rng_.Next(); }
  int Below(int count) { return rng_.Below(count); }

 private:
  Rng rng_;
};

}  // namespace unoref
