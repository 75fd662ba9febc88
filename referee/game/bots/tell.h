// What a seat's choice gives away about the cards that it kept. A seat that
// draws seldom holds a number that it could have played, for example, but it
// may well hold a wild.
#pragma once

#include <array>
#include <cstdint>

#include "referee/game/rules/view.h"

namespace unoref {

class Tell {
 public:
  enum class Choice : uint8_t {
    kDrew,
    kKeptDrawn,  // This one is only about the card that was drawn.
    kNumber,     // This and the next are of the active colour.
    kAction,
    kOtherColour,
    kWild,
    kWildDrawFour,
    kDrawnWild,
  };

  // How each kind of card's odds change, in 256ths. There is a row for each
  // choice, with one card, a few or more, and at two seats or more.
  static constexpr int kKinds = 10;
  using Table = std::array<int16_t, size_t{kKinds} * 8 * 3 * 2>;
  static constexpr int kOne = 256;
  // One for a seat that plays as `expert` does, and one as `careful`.
  static constexpr int kStyles = 2;
  using Tables = std::array<Table, kStyles>;
  static const Tables kLearned;

  // `held` is how many cards the seat kept, and `colour` is the one that it
  // left active.
  Tell(const Board& before, Choice choice, int held, Colour colour);

  // Where in a Table the change for this card is.
  int IndexOf(Card card) const;
  // The same for a number that has nothing to do with the choice.
  int neutral() const { return kKinds * row_; }

 private:
  int row_;
  Colour before_;
  Colour after_;
  Rank rank_;
};

}  // namespace unoref
