#include "referee/game/bots/tell.h"

namespace unoref {

const Tell::Tables Tell::kLearned = {{{
#include "referee/game/bots/expert_tells.inc"
                                      },
                                      {
#include "referee/game/bots/careful_tells.inc"
                                      }}};

Tell::Tell(const Board& before, Choice choice, int held, Colour colour)
    : row_(6 * static_cast<int>(choice) + (before.seats > 2 ? 3 : 0) +
           (held > 1 ? 1 : 0) + (held > 3 ? 1 : 0)),
      before_(before.colour),
      after_(colour),
      rank_(before.top().rank()) {}

int Tell::IndexOf(Card card) const {
  if (card.black()) return kKinds * row_ + (card == kWild ? 8 : 9);
  const int fit = card.colour() == before_  ? 3
                  : card.rank() == rank_    ? 2
                  : card.colour() == after_ ? 1
                                            : 0;
  return kKinds * row_ + 2 * fit + (card.number() ? 0 : 1);
}

}  // namespace unoref
