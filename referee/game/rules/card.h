// Cards, piles and hands: the value types that everything else speaks.
#pragma once

#include <array>
#include <compare>
#include <cstdint>

#include "referee/game/rules/bit_set.h"
#include "referee/game/rules/fixed_list.h"

namespace unoref {

// The numbers are those of the protocol and the log.
enum class Colour : uint8_t { kNone, kRed, kGreen, kBlue, kYellow };

inline constexpr std::array kColours = {Colour::kRed, Colour::kGreen,
                                        Colour::kBlue, Colour::kYellow};

// Ranks 0 to 9 are the numbers.
enum class Rank : uint8_t {
  kSkip = 10,
  kReverse,
  kDrawTwo,
  kWild,
  kWildDrawFour,
};

// One of the 54 faces. Cards order by colour, then rank, with black cards last.
class Card {
 public:
  constexpr Card() = default;
  constexpr Card(Colour colour, Rank rank)
      : index_((static_cast<int>(colour) - 1) * 16 + static_cast<int>(rank)) {}

  // The index is a card's bit in a CardSet: a row of 16 for each colour, with
  // the black cards in the spare end of the last row.
  explicit constexpr Card(int index) : index_(index) {}
  explicit constexpr operator int() const { return index_; }

  // The code is a card's number in the protocol and the log: 16 times its
  // colour, with black as 5, plus its rank.
  constexpr int code() const { return index_ + (black() ? 32 : 16); }
  static constexpr Card FromCode(int code) {
    return Card(code - (code < 80 ? 16 : 32));
  }
  static constexpr bool IsCode(int code) {
    return (code >= 16 && code < 80 && code % 16 <= 12) || code == 93 ||
           code == 94;
  }

  constexpr Rank rank() const { return static_cast<Rank>(index_ % 16); }
  constexpr bool black() const { return rank() >= Rank::kWild; }
  constexpr bool number() const { return rank() < Rank::kSkip; }
  constexpr Colour colour() const {
    return black() ? Colour::kNone : static_cast<Colour>(index_ / 16 + 1);
  }
  constexpr int points() const {
    if (number()) return static_cast<int>(rank());
    return black() ? 50 : 20;
  }

  auto operator<=>(const Card&) const = default;

 private:
  uint8_t index_ = 0;
};

inline constexpr Card kWild(Colour::kYellow, Rank::kWild);
inline constexpr Card kWildDrawFour(Colour::kYellow, Rank::kWildDrawFour);

using CardSet = BitSet<Card>;

inline constexpr CardSet kBlackCards = {kWild, kWildDrawFour};
inline constexpr CardSet kColouredCards =
    CardSet::FromBits(0x1FFF'1FFF'1FFF'1FFF);

// `colour` must be one of kColours.
constexpr CardSet CardsOf(Colour colour) {
  return CardSet::FromBits(uint64_t{0x1FFF}
                           << 16 * (static_cast<int>(colour) - 1));
}

// The coloured cards of a rank.
constexpr CardSet CardsOf(Rank rank) {
  return kColouredCards & CardSet::FromBits(uint64_t{0x0001'0001'0001'0001}
                                            << static_cast<int>(rank));
}

inline constexpr int kDeckSize = 108;
using Pile = FixedList<Card, kDeckSize>;

// The whole deck in order, which is where every shuffle for a deal begins.
inline constexpr Pile kDeck = [] {
  Pile deck;
  for (const Card card : kColouredCards | kBlackCards) {
    int copies = card.black() ? 4 : 2;
    if (card.rank() == Rank{0}) copies = 1;
    while (copies-- > 0) deck.push_back(card);
  }
  return deck;
}();

// Cards in no order, so that a hand cannot tell when each card arrived.
class Hand {
 public:
  Hand() = default;
  explicit Hand(absl::Span<const Card> cards) {
    for (const Card card : cards) Add(card);
  }

  int size() const { return size_; }
  int count(Card card) const { return counts_[static_cast<int>(card)]; }
  CardSet faces() const { return faces_; }

  int points() const {
    int sum = 0;
    for (const Card card : faces_) sum += count(card) * card.points();
    return sum;
  }

  Pile sorted() const {
    Pile cards;
    for (const Card card : faces_) {
      for (int i = 0; i < count(card); ++i) cards.push_back(card);
    }
    return cards;
  }

  void Add(Card card) {
    ++counts_[static_cast<int>(card)];
    ++size_;
    faces_.insert(card);
  }

  // The card must be held.
  void Remove(Card card) {
    const uint64_t last = --counts_[static_cast<int>(card)] == 0 ? 1 : 0;
    --size_;
    faces_ = faces_ - CardSet::FromBits(last << static_cast<int>(card));
  }

  bool operator==(const Hand&) const = default;

 private:
  CardSet faces_;
  std::array<uint8_t, 63> counts_{};
  uint8_t size_ = 0;
};

}  // namespace unoref
