// All the chance in one deal. docs/log-format.md gives every step, so that
// anyone can redo it.
#pragma once

#include "referee/game/chance/rng.h"
#include "referee/game/chance/secret.h"
#include "referee/game/rules/round.h"

namespace unoref {

class Shuffler final : public Chance {
 public:
  // `keys` must outlive this.
  Shuffler(const Keys& keys, int deal) : keys_(keys), deal_(deal) {}

  void Shuffle(int round, int count, absl::Span<Card> cards) override;

  // Each seat's source of decision seeds for a round.
  PerSeat<Rng> SeedsFor(int round) const;

 private:
  const Keys& keys_;
  int deal_;
};

}  // namespace unoref
