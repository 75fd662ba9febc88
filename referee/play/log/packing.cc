#include "referee/play/log/packing.h"

namespace unoref {
namespace {

using enum Event::Kind;
using EventKinds = BitSet<Event::Kind>;

constexpr int kMore = 0x80;
constexpr int kLowestCard = 16;
constexpr int kLastColour = static_cast<int>(Colour::kYellow);
constexpr int kUnoItem = 5;

constexpr EventKinds kWithoutItems = {kRoundBegan, kPassed, kCalledUno,
                                      kMissedUno,  kCaught, kForfeited,
                                      kWentOut,    kBlocked};
constexpr EventKinds kWithNumber = {kScored, kRanked};

template <typename Kind>
void PutTag(Kind kind, Seat seat, std::string& out) {
  out.push_back(static_cast<char>(static_cast<int>(kind) * kMaxSeats + seat));
}

template <typename Item>
void PutItem(Item item, std::string& out) {
  out.push_back(static_cast<char>(static_cast<int>(item) | kMore));
}

void EndItems(std::string& out) { out.back() &= kMore - 1; }

int TakeByte(absl::string_view& bytes) {
  const auto byte = static_cast<uint8_t>(bytes.front());
  bytes.remove_prefix(1);
  return byte;
}

// Passes each item to `read`, which says whether it is valid.
template <typename Read>
bool TakeItems(absl::string_view& bytes, Read read) {
  while (!bytes.empty()) {
    const int byte = TakeByte(bytes);
    if (!read(byte & ~kMore)) return false;
    if (byte < kMore) return true;
  }
  return false;
}

template <typename List>
bool AddCard(int item, List& cards) {
  if (!Card::IsCode(item) || cards.full()) return false;
  cards.push_back(Card::FromCode(item));
  return true;
}

bool HasItems(const Action& action) {
  return action.lays_cards() || action.kind == Action::Kind::kColour;
}

bool ReadDetail(int item, Event& event) {
  if (event.kind == kDrew) {
    event.reason = static_cast<DrawReason>(item);
    return event.reason <= DrawReason::kFault;
  }
  if (event.kind == kFaulted) {
    event.fault = static_cast<Fault>(item);
    return event.fault <= Fault::kBadCut;
  }
  event.colour = static_cast<Colour>(item);
  return item <= kLastColour;
}

}  // namespace

void Pack(const Move& move, std::string& out) {
  const Action& action = move.action;
  PutTag(action.kind, move.seat, out);
  if (!HasItems(action)) return;
  if (action.colour != Colour::kNone) PutItem(action.colour, out);
  if (action.uno) PutItem(kUnoItem, out);
  for (const Card card : action.cards) PutItem(card.code(), out);
  EndItems(out);
}

void Pack(const Event& event, std::string& out) {
  PutTag(event.kind, event.seat, out);
  if (kWithoutItems.contains(event.kind)) return;
  if (event.colour != Colour::kNone) PutItem(event.colour, out);
  if (event.fault != Fault::kNone) PutItem(event.fault, out);
  if (event.reason > DrawReason::kChosen ||
      (event.kind == kDrew && event.cards.empty())) {
    PutItem(event.reason, out);
  }
  for (int rest = event.number; rest > 0; rest >>= 7) {
    PutItem(rest % kMore, out);
  }
  for (const Card card : event.cards) PutItem(card.code(), out);
  EndItems(out);
}

std::optional<Move> UnpackMove(absl::string_view& bytes) {
  if (bytes.empty()) return std::nullopt;
  const int tag = TakeByte(bytes);
  Move move = {.seat = tag % kMaxSeats,
               .action = {.kind = static_cast<Action::Kind>(tag / kMaxSeats)}};
  Action& action = move.action;
  if (action.kind > Action::Kind::kForfeit) return std::nullopt;
  if (!HasItems(action)) return move;
  const bool whole = TakeItems(bytes, [&](int item) {
    if (item >= kLowestCard) return AddCard(item, action.cards);
    if (item <= kLastColour) action.colour = static_cast<Colour>(item);
    action.uno = action.uno || item == kUnoItem;
    return item <= kUnoItem;
  });
  if (!whole || action.WellFormed().kind != action.kind) return std::nullopt;
  if (!action.lays_cards()) action.uno = false;
  return move;
}

std::optional<Event> UnpackEvent(absl::string_view& bytes, Pile& cards) {
  if (bytes.empty()) return std::nullopt;
  const int tag = TakeByte(bytes);
  Event event = {.kind = static_cast<Event::Kind>(tag / kMaxSeats),
                 .seat = tag % kMaxSeats};
  if (event.kind < kRoundBegan || event.kind > kRanked) return std::nullopt;
  if (kWithoutItems.contains(event.kind)) return event;
  if (event.kind == kDrew) event.reason = DrawReason::kChosen;
  cards.clear();
  int shift = 0;
  const bool whole = TakeItems(bytes, [&](int item) {
    if (kWithNumber.contains(event.kind)) {
      event.number |= item << shift;
      shift += 7;
      return shift <= 21;
    }
    return item >= kLowestCard ? AddCard(item, cards) : ReadDetail(item, event);
  });
  if (!whole) return std::nullopt;
  event.cards = cards;
  return event;
}

}  // namespace unoref
