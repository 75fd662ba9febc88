// All the chance in one deal. docs/log-format.md gives every step, so that
// anyone can redo it.
#ifndef REFEREE_CHANCE_LUCK_H_
#define REFEREE_CHANCE_LUCK_H_

#include "referee/chance/dice.h"
#include "referee/chance/secret.h"
#include "referee/rules/round.h"

namespace unoref {

class Luck final : public Chance {
 public:
  // `keys` must outlive this.
  Luck(const Keys& keys, int deal) : keys_(keys), deal_(deal) {}

  void Shuffle(int round, int count, absl::Span<Card> cards) override;

  // Each seat's source of decision seeds for a round.
  PerSeat<Dice> DiceFor(int round) const;

 private:
  const Keys& keys_;
  int deal_;
};

}  // namespace unoref

#endif  // REFEREE_CHANCE_LUCK_H_
