// The next message for one agent: all that a seat is ever sent is put together
// here, from its view and the events that it may see.
#pragma once

#include <cstdint>

#include "referee/play/match/clock.h"
#include "referee/play/match/table.h"
#include "referee/play/wire/request_writer.h"

namespace unoref {

// How much of its match a seat's agent has been told.
struct EventCursor {
  uint64_t match_id = 0;
  int connection = 0;  // Of the agent's connections, the one that heard it.
  int round = 0;
  int events = 0;
  size_t event_bytes = 0;
};

class Batch {
 public:
  // Starts over for a new connection, which is told the rules and, for each
  // seat, its round from the beginning.
  void Reset(const Setup& setup, const Timing& timing);

  void AddDecision(uint64_t id, const Table& table, Seat seat,
                   EventCursor& cursor);
  void AddEnding(const Table& table, Seat seat, EventCursor& cursor);

  // A batch that is not full has room for anything.
  bool full() const;
  bool empty() const { return bytes().empty(); }
  int decisions() const { return decisions_; }
  // An encoded PlayRequest.
  absl::string_view bytes() const { return writer_.bytes(); }
  void Clear();

 private:
  template <typename Add>
  void AddWithEvents(const Table& table, Seat seat, EventCursor& cursor,
                     Add add);

  RequestWriter writer_;
  int decisions_ = 0;
  int connection_ = 0;
};

}  // namespace unoref
