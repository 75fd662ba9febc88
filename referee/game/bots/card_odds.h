// The odds of each face for one hidden card in a hand, as its seat's choices
// have changed them. They are kept for each style in which the seat may play.
#pragma once

#include <array>

#include "referee/game/bots/tell.h"

namespace unoref {

using PerStyle = std::array<float, Tell::kStyles>;

class CardOdds {
 public:
  CardOdds();

  // Whether no choice has changed them.
  bool even() const { return even_; }
  PerStyle Of(Card card) const;

  // `unseen` has the cards that this may be, over which the odds average 1.
  // Returns how well the card explains the choice, where a neutral one has 1.
  PerStyle Read(const Tell& tell, const Tell::Tables& tables,
                const Hand& unseen);

  // Takes these to be the other's, with so much chance.
  void Blend(const CardOdds& other, const PerStyle& shares);

 private:
  // By the index of a face.
  std::array<std::array<float, 64>, Tell::kStyles> odds_;
  bool even_ = true;
};

}  // namespace unoref
