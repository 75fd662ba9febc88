// A match in progress, with all that a driver knows of it.

#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "referee/play/match/agent_supervisor.h"

namespace unoref {

struct OpenTable {
  std::unique_ptr<Table> table;
  SeatSet asked;    // The seats whose replies are being gathered.
  SeatSet unasked;  // Those of them that are left for another driver.
  SeatSet awaited;  // Those of them that an agent has yet to settle.
  SeatSet untold;   // Those that have yet to hear that the round is over.
  Duration stored_at{0};
  PerSeat<Reply> replies;
  PerSeat<EventCursor> cursors;
  PerSeat<size_t> note_bytes;
  PerSeat<int64_t> think_micros;  // In all, if there is a match time.
};

}  // namespace unoref
