#include "referee/game/bots/sampler.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <utility>

#include "referee/platform/status.h"

namespace unoref {

namespace {

// For each unseen card, the constraint that has taken it, or -1.
using Takers = std::array<int8_t, kDeckSize>;

// Finds a card for one constraint by moving others to cards that are free: a
// step of Kuhn's algorithm for a matching.
template <typename Constraints>
bool Displace(const Constraints& constraints, int taker, Takers& takers,
              std::bitset<kDeckSize>& tried) {
  for (const int card : constraints[taker].cards) {
    if (tried[card]) continue;
    tried[card] = true;
    if (takers[card] < 0 ||
        Displace(constraints, takers[card], takers, tried)) {
      takers[card] = static_cast<int8_t>(taker);
      return true;
    }
  }
  return false;
}

}  // namespace

Sampler::Sampler(const View& view)
    : board_(view.board),
      hand_(view.hand),
      seat_(view.seat),
      drawn_(view.drawn) {}

absl::StatusOr<Sampler> Sampler::Make(const View& view,
                                      const Knowledge* knowledge, bool infer) {
  Hand unseen(kDeck);
  for (const Pile& seen : {view.hand.sorted(), view.board.discards}) {
    for (const Card card : seen) {
      if (unseen.count(card) == 0)
        return BadInput("the view has more copies of a card than a deck has");
      unseen.Remove(card);
    }
  }
  int held = -view.hand.size();
  for (const int size : view.board.hand_sizes) held += size;
  if (held > unseen.size())
    return BadInput("the view has more cards than a deck has");

  Sampler sampler(view);
  sampler.unseen_ = unseen.sorted();
  sampler.informed_ = knowledge != nullptr && sampler.Fits(*knowledge) &&
                      sampler.Learn(*knowledge, infer);
  if (sampler.informed_) {
    sampler.dealer_ = knowledge->dealer_;
    sampler.kept_ = knowledge->kept_;
  } else {
    sampler.constraints_.clear();
  }
  return sampler;
}

bool Sampler::Fits(const Knowledge& knowledge) const {
  if (!knowledge.complete_ || knowledge.seat_ != seat_ ||
      knowledge.board_.seats != board_.seats ||
      knowledge.board_.discards != board_.discards) {
    return false;
  }
  for (const Seat seat : AllSeats(board_.seats) - SeatSet{seat_}) {
    if (knowledge.hands_[seat].size() != board_.hand_sizes[seat]) return false;
  }
  Hand unseen;
  for (const Knowledge::Unseen& one : knowledge.unseen_) unseen.Add(one.card);
  return unseen == Hand(unseen_);
}

bool Sampler::Learn(const Knowledge& knowledge, bool infer) {
  std::vector<Knowledge::Unseen> unseen = knowledge.unseen_;
  std::ranges::sort(unseen);
  std::vector<std::pair<Seat, const Knowledge::Slot*>> slots;
  for (const Seat seat : AllSeats(board_.seats)) {
    for (const Knowledge::Slot& slot : knowledge.hands_[seat])
      slots.emplace_back(seat, &slot);
  }
  for (size_t i = knowledge.pile_.size(); i-- > 0;)
    slots.emplace_back(kNoSeat, &knowledge.pile_[i]);
  if (slots.size() != unseen.size()) return false;

  for (int place = 0; place < unseen_.size(); ++place) {
    const auto [seat, slot] = slots[place];
    const bool weighted = infer && !slot->odds.even();
    if (!weighted && knowledge.lots_ == 1 &&
        slot->possible == Knowledge::kAnyCard)
      continue;
    Constraint constraint = {place};
    for (int i = 0; i < unseen_.size(); ++i) {
      const auto& [card, lot] = unseen[i];
      if (lot != slot->lot || !slot->possible.contains(card)) continue;
      const float odds = weighted ? knowledge.OddsOf(seat, *slot, card) : 1;
      constraint.cards.push_back(i);
      constraint.weights.push_back(1 + static_cast<int>(1024 * odds));
    }
    if (weighted || std::ssize(constraint.cards) < unseen_.size())
      constraints_.push_back(std::move(constraint));
  }
  std::ranges::sort(constraints_, {}, [](const Constraint& c) {
    return std::pair(c.cards.size(), c.place);
  });
  Dice dice(0);
  Pile cards;
  return Arrange(dice, cards);
}

// Gives each place its card. Each constraint takes one of those that are left
// to it, by their odds, and the other cards are shuffled.
bool Sampler::Arrange(Dice& dice, Pile& cards) const {
  Takers takers;
  takers.fill(-1);
  for (int taker = 0; taker < std::ssize(constraints_); ++taker) {
    const Constraint& own = constraints_[taker];
    std::array<int, kDeckSize> sums;
    int sum = 0;
    for (size_t i = 0; i < own.cards.size(); ++i)
      sums[i] = sum += takers[own.cards[i]] < 0 ? own.weights[i] : 0;
    if (sum > 0) {
      const int* const pick = std::upper_bound(
          sums.data(), sums.data() + own.cards.size(), dice.Below(sum));
      takers[own.cards[pick - sums.data()]] = static_cast<int8_t>(taker);
    } else if (std::bitset<kDeckSize> tried;
               !Displace(constraints_, taker, takers, tried)) {
      return false;
    }
  }
  cards.resize(unseen_.size());
  Pile rest;
  std::bitset<kDeckSize> filled;
  for (int i = 0; i < unseen_.size(); ++i) {
    if (takers[i] < 0) {
      rest.push_back(unseen_[i]);
      continue;
    }
    const int place = constraints_[takers[i]].place;
    cards[place] = unseen_[i];
    filled[place] = true;
  }
  dice.Shuffle(0, 0, absl::MakeSpan(rest));
  for (int place = 0; place < cards.size(); ++place) {
    if (!filled[place]) cards[place] = rest.pop_back();
  }
  return true;
}

Round Sampler::Sample(Dice& dice) const {
  Pile cards;
  Arrange(dice, cards);
  Hidden hidden = {.drawn = drawn_};
  Pile kept =
      seat_ == board_.player && board_.challengeable ? hand_.sorted() : Pile();
  const Card* next = cards.begin();
  for (const Seat seat : AllSeats(board_.seats) - SeatSet{seat_}) {
    const absl::Span<const Card> hand(next, board_.hand_sizes[seat]);
    hidden.hands[seat] = Hand(hand);
    next = hand.end();
    if (seat == board_.player) kept = Pile(hand.subspan(0, kept_));
    if (seat == board_.turn && board_.prompt == Prompt::kDrawn && !hand.empty())
      hidden.drawn = hand.back();
  }
  hidden.hands[seat_] = hand_;
  for (const Card* card = cards.end(); card != next;)
    hidden.draw_pile.push_back(*--card);
  if (board_.challengeable) JudgeBluff(kept, hidden);
  return {board_, hidden};
}

// `kept` is what the player of the Wild Draw Four had left.
void Sampler::JudgeBluff(const Pile& kept, Hidden& hidden) const {
  if (board_.previous_colour == Colour::kNone) return;
  Board before = board_;
  before.colour = board_.previous_colour;
  before.pending = 0;
  if (before.discards.size() > 1) before.discards.pop_back();
  hidden.bluffer_hand = Hand(kept);
  hidden.bluffed =
      !(hidden.bluffer_hand.faces() & DamningCards(before)).empty();
}

}  // namespace unoref
