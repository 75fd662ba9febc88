#include "referee/game/bots/knowledge.h"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace unoref {

namespace {

// For a slot that no change of a guess may use.
constexpr int kNever = std::numeric_limits<int>::max();
// Only the latest guesses are changed, which bounds the time for an event.
constexpr int kGuessesReconsidered = 24;
// How often `expert` plays a card that it could, where `careful` always does.
constexpr float kExpertPlays = 0.75;
// The odds that a seat plays as `careful` does: at first, and at most.
constexpr float kFirstOdds = 0.5;
constexpr float kSurest = 1000;

// A cut says little, and so does the play of a coloured card just drawn.
std::optional<Tell::Choice> ChoiceOf(const Event& play, Colour active,
                                     bool drawn) {
  using Choice = Tell::Choice;
  const Card card = play.cards[0];
  if (play.kind == Event::Kind::kCut || (drawn && !card.black()))
    return std::nullopt;
  if (drawn) return Choice::kDrawnWild;
  if (card.black())
    return card.rank() == Rank::kWild ? Choice::kWild : Choice::kWildDrawFour;
  if (play.cards.back().colour() != active) return Choice::kOtherColour;
  return card.number() ? Choice::kNumber : Choice::kAction;
}

}  // namespace

Knowledge::Knowledge(const Options& options, int seats, Seat seat,
                     const Tell::Tables* tells)
    : seat_(seat), tells_(tells), board_{.options = options, .seats = seats} {
  careful_.fill(kFirstOdds);
}

void Knowledge::Hear(const Event& seen) {
  if (seen.seat < 0 || seen.seat >= board_.seats) {
    complete_ = false;
  } else if (seen.kind == Event::Kind::kRoundBegan) {
    Begin(seen.seat);
  } else {
    complete_ = complete_ && Follow(seen);
  }
}

void Knowledge::Begin(Seat dealer) {
  complete_ = true;
  dealer_ = dealer;
  board_ = {.options = board_.options, .seats = board_.seats};
  hands_ = {};
  pile_.assign(kDeckSize, {});
  unseen_.clear();
  guesses_.clear();
  for (const Card card : kDeck) unseen_.push_back({card});
  lots_ = 1;
  drawer_ = kNoSeat;
}

bool Knowledge::Follow(const Event& seen) {
  using enum Event::Kind;
  if (seen.colour > Colour::kYellow) return false;
  switch (seen.kind) {
    case kDealt:
    case kDrew:
      return Draw(seen);
    case kTurnedUp:
      return seen.cards.size() == 1 && TurnUp(seen.cards[0]);
    case kNamedColour:
      board_.colour = seen.colour;
      return true;
    case kPlayed:
    case kCut:
      return Play(seen);
    case kPassed:
      if (std::exchange(drawer_, kNoSeat) == seen.seat &&
          !hands_[seen.seat].empty()) {
        Slots& hand = hands_[seen.seat];
        Weigh(seen.seat,
              Read({board_, Tell::Choice::kKeptDrawn,
                    static_cast<int>(hand.size()) - 1, board_.colour},
                   {&hand.back(), 1}));
      }
      return true;
    case kFaulted:
      drawer_ = kNoSeat;
      return true;
    case kChallengeWon:
    case kChallengeLost:
      return Challenge(seen);
    case kReshuffled:
      return Reshuffle(seen.number);
    default:
      return true;
  }
}

bool Knowledge::TurnUp(Card card) {
  if (pile_.empty() || !board_.discards.empty()) return false;
  Slot slot = pile_.back();
  pile_.pop_back();
  if (!See(card, slot.lot)) return false;
  if (card == kWildDrawFour) {
    slot.lot = lots_++;
    unseen_.push_back({card, slot.lot});
    pile_.insert(pile_.begin(), slot);
  } else {
    board_.discards.push_back(card);
    board_.colour = card.colour();
  }
  return true;
}

bool Knowledge::Draw(const Event& seen) {
  const int count =
      seen.seat == seat_ ? static_cast<int>(seen.cards.size()) : seen.number;
  if (count < 0 || count > std::ssize(pile_)) return false;
  const bool chosen = seen.reason == DrawReason::kChosen;
  if (chosen && board_.discards.empty()) return false;
  drawer_ = chosen && count > 0 ? seen.seat : kNoSeat;
  if (Slots& hand = hands_[seen.seat]; chosen && !hand.empty()) {
    Weigh(seen.seat, Read({board_, Tell::Choice::kDrew,
                           static_cast<int>(hand.size()), board_.colour},
                          absl::MakeSpan(hand)));
  }
  for (int i = 0; i < count; ++i) {
    if (seen.seat != seat_) {
      hands_[seen.seat].push_back({.lot = pile_.back().lot,
                                   .since = static_cast<int>(guesses_.size())});
    } else if (!Reconsider(
                   [&] { return See(seen.cards[i], pile_.back().lot); })) {
      return false;
    }
    pile_.pop_back();
  }
  return true;
}

bool Knowledge::Play(const Event& seen) {
  if (seen.cards.empty() || board_.discards.empty() ||
      board_.colour == Colour::kNone)
    return false;
  damning_ = DamningCards(board_);
  Slots& hand = hands_[seen.seat];
  const bool drawn = std::exchange(drawer_, kNoSeat) == seen.seat;
  const Board before = board_;
  for (const Card card : seen.cards) {
    if (board_.discards.full()) return false;
    board_.discards.push_back(card);
    if (seen.seat == seat_) continue;
    if (hand.empty()) return false;
    auto slot = hand.end();
    const auto found = [&] {
      slot = FindSlot(card, drawn ? hand.end() - 1 : hand.begin(), hand.end());
      return slot != hand.end();
    };
    if (!Reconsider(found) || !See(card, slot->lot)) return false;
    if (std::ranges::any_of(unseen_, [&](Unseen u) {
          return u.card == card && u.lot != slot->lot;
        })) {
      guesses_.push_back({seen.seat, {card, slot->lot}});
    }
    if (drawn) {
      hand.erase(slot);
    } else {
      Remove(seen.seat, slot, card);
    }
  }
  board_.colour = board_.top().black() ? seen.colour : board_.top().colour();
  board_.player = seen.seat;
  kept_ = static_cast<int>(hand.size());
  if (const auto choice = ChoiceOf(seen, before.colour, drawn);
      choice && kept_ > 0) {
    const PerStyle fit =
        Read({before, *choice, kept_, board_.colour}, absl::MakeSpan(hand));
    // No card is neutral to the naming of a colour.
    if (!board_.top().black()) Weigh(seen.seat, fit);
  }
  return true;
}

bool Knowledge::Challenge(const Event& seen) {
  if (board_.player == kNoSeat) return false;
  if (board_.player == seat_) return true;
  Slots& hand = hands_[board_.player];
  if (kept_ == 0 || kept_ > std::ssize(hand)) return false;
  const auto last = hand.begin() + kept_;
  if (seen.seat == seat_) {
    auto first = hand.begin();
    for (auto slot = first; slot != last; ++slot) slot->possible = kAnyCard;

    for (const Card card : seen.cards) {
      auto slot = last;
      if (!Reconsider(
              [&] { return (slot = FindSlot(card, first, last)) != last; }))
        return false;
      Isolate(*slot, card);
      std::iter_swap(first++, slot);
    }
    return first == last;
  }
  if (seen.kind == Event::Kind::kChallengeLost) {
    for (auto slot = hand.begin(); slot != last; ++slot)
      slot->possible = slot->possible - damning_;
    return true;
  }
  // One of them matched. Take it to be the one that most easily could.
  const auto ease = [&](const Slot& slot) {
    int size = 0;
    int matches = 0;
    float odds = 0;
    for (const auto& [card, lot] : unseen_) {
      if (lot != slot.lot) continue;
      ++size;
      if (!(slot.possible & damning_).contains(card)) continue;
      ++matches;
      odds += OddsOf(board_.player, slot, card);
    }
    return std::pair(kDeckSize * matches / std::max(size, 1), odds);
  };
  Slot& slot = *std::ranges::max_element(hand.begin(), last, {}, ease);
  slot = {.lot = slot.lot,
          .possible = slot.possible & damning_,
          .since = slot.since};
  return true;
}

// The new pile goes under any cards that are still to be drawn from the old.
bool Knowledge::Reshuffle(int count) {
  if (count < 1 || count != board_.discards.size() - 1) return false;
  const Card top = board_.discards.pop_back();
  for (const Card card : board_.discards) unseen_.push_back({card, lots_});
  pile_.insert(pile_.begin(), count, {.lot = lots_++});
  board_.discards = {top};
  return true;
}

bool Knowledge::See(Card card, int lot) {
  const auto found = std::ranges::find(unseen_, Unseen{card, lot});
  if (found == unseen_.end()) return false;
  unseen_.erase(found);
  return true;
}

// Of the slots that could hold the card, the one of which most is known, so
// that no more is claimed of the others than is true.
Knowledge::Slots::iterator Knowledge::FindSlot(Card card, Slots::iterator first,
                                               Slots::iterator last) const {
  const auto doubt = [&](const Slot& slot) {
    const bool fits = slot.possible.contains(card) &&
                      std::ranges::count(unseen_, Unseen{card, slot.lot}) > 0;
    return std::tuple(
        !fits, std::ranges::count(unseen_, slot.lot, &Unseen::lot),
        slot.possible.size(), -slot.odds.Of(card)[0] * slot.odds.Of(card)[1]);
  };
  const auto best = std::ranges::min_element(first, last, {}, doubt);
  return best == last || std::get<0>(doubt(*best)) ? last : best;
}

bool Knowledge::Reconsider(absl::FunctionRef<bool()> fits, int depth) {
  if (depth > 0 ? Reconsider(fits, depth - 1) : fits()) return true;
  const int count = depth > 0 ? static_cast<int>(guesses_.size()) : 0;
  for (int i = count - 1; i >= std::max(count - kGuessesReconsidered, 0); --i) {
    Unseen& copy = guesses_[i].copy;
    BitSet<int> tried = {copy.lot % 64};
    for (Slot& slot : hands_[guesses_[i].seat]) {
      if (slot.since > i || tried.contains(slot.lot % 64) ||
          !slot.possible.contains(copy.card))
        continue;
      tried.insert(slot.lot % 64);
      const auto other =
          std::ranges::find(unseen_, Unseen{copy.card, slot.lot});
      if (other == unseen_.end()) continue;
      // The seat played the other copy, and still has the slot of this one.
      const auto exchange = [&] {
        slot.lot = copy.lot;
        std::swap(other->lot, copy.lot);
      };
      exchange();
      if (Reconsider(fits, depth - 1)) return true;
      exchange();
    }
  }
  return false;
}

void Knowledge::Isolate(Slot& slot, Card card) {
  std::ranges::find(unseen_, Unseen{card, slot.lot})->lot = lots_;
  slot = {.lot = lots_++, .since = kNever};
}

PerStyle Knowledge::Read(const Tell& tell, absl::Span<Slot> slots) {
  tell_ = tell;
  PerStyle fit = {1, 1};
  for (Slot& slot : slots) {
    Hand unseen;
    for (const auto& [card, lot] : unseen_) {
      if (lot == slot.lot) unseen.Add(card);
    }
    const PerStyle own = slot.odds.Read(tell, *tells_, unseen);
    // Only their ratio matters, and it must not overflow.
    fit[1] = std::clamp(fit[1] * own[1] / own[0], 1 / kSurest, kSurest);
  }
  return fit;
}

// The card may as well have come from another slot like this one, which then
// stands for this.
void Knowledge::Remove(Seat seat, Slots::iterator slot, Card card) {
  Slots& hand = hands_[seat];
  const Slot gone = *slot;
  hand.erase(slot);
  const auto alike = [&](const Slot& other) {
    return other.lot == gone.lot && other.possible == gone.possible;
  };
  PerStyle total = gone.odds.Of(card);
  for (const Slot& other : hand) {
    for (int style = 0; alike(other) && style < Tell::kStyles; ++style)
      total[style] += other.odds.Of(card)[style];
  }
  for (Slot& other : hand) {
    const PerStyle own = other.odds.Of(card);
    if (alike(other))
      other.odds.Blend(gone.odds, {own[0] / total[0], own[1] / total[1]});
  }
  Weigh(seat, {kExpertPlays * total[0], total[1]});
}

void Knowledge::Weigh(Seat seat, const PerStyle& fit) {
  careful_[seat] =
      std::clamp(careful_[seat] * fit[1] / fit[0], 1 / kSurest, kSurest);
}

float Knowledge::OddsOf(Seat seat, const Slot& slot, Card card) const {
  const auto [expert, careful] = slot.odds.Of(card);
  return (expert + careful_[seat] * careful) / (1 + careful_[seat]);
}

}  // namespace unoref
