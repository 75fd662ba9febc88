#pragma once

#include <optional>

#include "referee/play/match/table.h"
#include "replay/review/answer_values.h"

namespace unoref {

// Follows a match as one seat knew it.
class SeatFollower {
 public:
  explicit SeatFollower(Seat seat) : seat_(seat) {}

  Seat seat() const { return seat_; }

  void OnEvent(const Table& table, const Event& event) {
    const Board& board = table.match().round().board();
    if (!knowledge_) knowledge_.emplace(board.options, board.seats, seat_);
    knowledge_->Hear(SeenBy(seat_, event));
  }

  // Its samples depend only on what the seat knew, and on where in the run it
  // is.
  Position Now(const Table& table) const {
    return {table.match().round().view(seat_), *knowledge_,
            (uint64_t{1} << 26) * table.fixture().match + table.event_count()};
  }

  // Whether the input is this seat's own, and worth reviewing.
  bool Chose(const Table& table, const Input& input) const {
    const Match& match = table.match();
    const auto& [seat, played] = input.move;
    if (seat != seat_ || match.forfeited().contains(seat) ||
        played.kind == Action::Kind::kForfeit)
      return false;
    const View view = match.round().view(seat);
    return LegalActions(view).size() > 1 ||
           FindFault(view, played) != Fault::kNone;
  }

 private:
  Seat seat_;
  std::optional<Knowledge> knowledge_;
};

}  // namespace unoref
