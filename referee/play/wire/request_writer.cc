#include "referee/play/wire/request_writer.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <tuple>

namespace unoref {
namespace {

using google::protobuf::io::CodedOutputStream;

// No view with its legal answers, and no event, comes near this.
constexpr size_t kLargestPart = 2048;

// Writes fields at a pointer, which must have room for them.
class Fields {
 public:
  explicit Fields(uint8_t* at) : at_(at) {}
  uint8_t* at() const { return at_; }

  void Varint(uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at_++ = value | 0x80;
    *at_++ = value;
  }

  // Also for an enum or a bool. Zero is left out, without a branch to guess.
  template <typename Value>
  void Number(int field, Value value) {
    uint8_t* const before = at_;
    Varint(field << 3);
    Varint(static_cast<uint64_t>(value));
    at_ = static_cast<uint64_t>(value) == 0 ? before : at_;
  }

  void Signed(int field, int value) {
    Number(field, value < 0 ? -2 * value - 1 : 2 * value);
  }

  void Fixed32(int field, uint32_t value) {
    Varint(field << 3 | 5);
    at_ = CodedOutputStream::WriteLittleEndian32ToArray(value, at_);
  }

  // A message, or a packed list, whose contents `write` writes.
  template <typename Write>
  void Nested(int field, Write write) {
    uint8_t* const body = Open(field);
    write();
    Close(body);
  }

  // Leaves one byte for the size, and `Close` makes room if that is too few.
  uint8_t* Open(int field) {
    Varint(field << 3 | 2);
    return ++at_;
  }

  void Close(uint8_t* body) {
    const auto size = static_cast<uint32_t>(at_ - body);
    if (size >= 0x80) {
      const size_t more = CodedOutputStream::VarintSize32(size) - 1;
      std::memmove(body + more, body, size);
      at_ += more;
    }
    std::ignore = CodedOutputStream::WriteVarint32ToArray(size, body - 1);
  }

  // Every card's code, and the length of every pile, fits in one byte.
  void Cards(int field, absl::Span<const Card> cards) {
    if (cards.empty()) return;
    Varint(field << 3 | 2);
    *at_++ = cards.size();
    at_ =
        std::ranges::transform(cards, at_, [](Card c) { return c.code(); }).out;
  }

  template <typename ValueOf>
  void ForSeats(int field, SeatSet seats, ValueOf value_of) {
    if (seats.empty()) return;
    Nested(field, [&] {
      for (const Seat seat : seats) Varint(value_of(seat));
    });
  }

 private:
  uint8_t* at_;
};

void WriteView(const Match& match, const View& view, Fields& out) {
  using V = wire::View;
  const Board& board = view.board;
  const SeatSet seats = AllSeats(board.seats);
  out.Number(V::kSeatFieldNumber, view.seat);
  out.Cards(V::kHandFieldNumber, view.hand.sorted());
  out.ForSeats(V::kHandSizesFieldNumber, seats,
               [&](Seat s) { return board.hand_sizes[s]; });
  out.Cards(V::kDiscardsFieldNumber, board.discards);
  out.Number(V::kColourFieldNumber, board.colour);
  out.Signed(V::kDirectionFieldNumber, board.direction);
  out.Number(V::kPendingFieldNumber, board.pending);
  out.Number(V::kDrawPileSizeFieldNumber, board.draw_pile_size);
  out.Number(V::kDrawnFieldNumber,
             board.prompt == Prompt::kDrawn ? view.drawn.code() : 0);
  out.Number(V::kTurnFieldNumber, board.turn);
  out.Signed(V::kPlayerFieldNumber, board.player);
  out.Number(V::kPreviousColourFieldNumber, board.previous_colour);
  out.ForSeats(V::kScoresFieldNumber, seats,
               [&](Seat s) { return match.score(s); });
  out.Number(V::kRoundFieldNumber, match.round().number());
  out.Number(V::kTurnsFieldNumber, board.turns);
  out.Number(V::kIdleTurnsFieldNumber, board.idle_turns);
  out.Number(V::kCatchableFieldNumber, board.catchable);
  out.Number(V::kChallengeableFieldNumber, board.challengeable);
  out.ForSeats(V::kForfeitedFieldNumber, match.forfeited(), std::identity());
}

void WriteLegal(const View& view, const Action& action, Fields& out) {
  using A = wire::Action;
  out.Number(A::kKindFieldNumber, action.kind);
  out.Cards(A::kCardsFieldNumber, action.cards);
  out.Number(A::kColourFieldNumber, action.colour);
  out.Number(A::kUnoFieldNumber, action.uno);
  out.Number(A::kBluffFieldNumber, action.cards[0] == kWildDrawFour &&
                                       action.lays_cards() && WouldBluff(view));
}

void WriteEvent(const Event& event, Fields& out) {
  using E = wire::Event;
  out.Number(E::kKindFieldNumber, event.kind);
  out.Number(E::kSeatFieldNumber, event.seat);
  out.Cards(E::kCardsFieldNumber, event.cards);
  out.Number(E::kNumberFieldNumber, event.number);
  out.Number(E::kColourFieldNumber, event.colour);
  out.Number(E::kReasonFieldNumber, event.reason);
  out.Number(E::kFaultFieldNumber, event.fault);
}

// Room for one more part at `size`.
Fields Room(std::string& buffer, size_t size) {
  if (buffer.size() < size + kLargestPart) {
    buffer.resize(2 * (size + kLargestPart));
  }
  return Fields(reinterpret_cast<uint8_t*>(buffer.data()) + size);
}

// Adds a Message, with the fields that `write` writes and then the new_events.
template <typename Message, typename Write>
void AddMessage(int field, const NewEvents& new_events, std::string& buffer,
                size_t& size, Write write) {
  const auto start = [&] { return reinterpret_cast<uint8_t*>(buffer.data()); };
  Fields out = Room(buffer, size);
  const ptrdiff_t body = out.Open(field) - start();
  write(out);
  out.Number(Message::kMatchIdFieldNumber, new_events.match_id);
  out.Number(Message::kFirstEventFieldNumber, new_events.first_event);
  while (const std::optional<Event> event = new_events.next_event()) {
    out = Room(buffer, out.at() - start());
    out.Nested(Message::kEventsFieldNumber, [&] { WriteEvent(*event, out); });
  }
  out.Close(start() + body);
  size = out.at() - start();
}

}  // namespace

void RequestWriter::AddDecision(uint64_t id, uint32_t seed, const Match& match,
                                Seat seat, const NewEvents& new_events) {
  using D = wire::DecideRequest;
  const View view = match.round().view(seat);
  const auto write = [&](Fields& out) {
    out.Number(D::kIdFieldNumber, id);
    out.Fixed32(D::kSeedFieldNumber, seed);
    out.Number(D::kPromptFieldNumber, view.board.prompt);
    out.Nested(D::kViewFieldNumber, [&] { WriteView(match, view, out); });
    for (const Action& action : LegalActions(view)) {
      out.Nested(D::kLegalFieldNumber, [&] { WriteLegal(view, action, out); });
    }
  };
  AddMessage<D>(wire::PlayRequest::kDecisionsFieldNumber, new_events, buffer_,
                size_, write);
}

void RequestWriter::AddEnding(const Match& match, Seat seat,
                              const NewEvents& new_events) {
  using O = wire::ObserveRequest;
  const SeatSet seats = AllSeats(match.seats());
  const auto write = [&](Fields& out) {
    out.Number(O::kSeatFieldNumber, seat);
    out.Number(O::kRoundFieldNumber, match.round().number());
    out.ForSeats(O::kScoresFieldNumber, seats,
                 [&](Seat s) { return match.score(s); });
    out.Number(O::kMatchOverFieldNumber, match.over());
    out.ForSeats(O::kRanksFieldNumber, match.over() ? seats : SeatSet{},
                 [&](Seat s) { return match.Rank(s); });
  };
  AddMessage<O>(wire::PlayRequest::kEndingsFieldNumber, new_events, buffer_,
                size_, write);
}

}  // namespace unoref
