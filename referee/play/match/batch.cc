#include "referee/play/match/batch.h"

#include "referee/play/match/network.h"

namespace unoref {
namespace {

constexpr int kMaxDecisions = 256;

// A byte of packed events becomes at most eight on the wire.
constexpr size_t kMaxEventBytes = 60'000;
constexpr size_t kLargestMessage = 2048 + 8 * kMaxEventBytes;

}  // namespace

void Batch::Reset(const Setup& setup, const Timing& timing) {
  Clear();
  ++connection_;
  wire::Rules rules;
  ToWire(setup.options, rules);
  rules.set_fault_limit(setup.fault_limit);
  rules.set_move_time_micros(timing.move_time / std::chrono::microseconds(1));
  rules.set_match_time_micros(timing.match_time / std::chrono::microseconds(1));
  writer_.AddRules(rules);
}

void Batch::AddDecision(uint64_t id, const Table& table, Seat seat,
                        EventCursor& cursor) {
  ++decisions_;
  AddWithEvents(table, seat, cursor, [&](const NewEvents& events) {
    writer_.AddDecision(id, table.seed(seat), table.match(), seat, events);
  });
}

void Batch::AddEnding(const Table& table, Seat seat, EventCursor& cursor) {
  AddWithEvents(table, seat, cursor, [&](const NewEvents& events) {
    writer_.AddEnding(table.match(), seat, events);
  });
}

template <typename Add>
void Batch::AddWithEvents(const Table& table, Seat seat, EventCursor& cursor,
                          Add add) {
  const int round = table.match().round().number();
  if (cursor.connection != connection_ || cursor.round != round) {
    cursor = {
        .match_id = cursor.match_id, .connection = connection_, .round = round};
  }
  absl::string_view untold = table.round_events().substr(cursor.event_bytes);
  cursor.event_bytes += untold.size();
  Pile cards;
  const auto next_event = [&]() -> std::optional<Event> {
    const std::optional<Event> event = UnpackEvent(untold, cards);
    if (!event) return std::nullopt;
    ++cursor.events;
    return SeenBy(seat, *event);
  };
  while (untold.size() > kMaxEventBytes) next_event();
  add({cursor.match_id, cursor.events, next_event});
}

bool Batch::full() const {
  return decisions_ >= kMaxDecisions ||
         bytes().size() + kLargestMessage > kMaxMessageSize;
}

void Batch::Clear() {
  writer_.Clear();
  decisions_ = 0;
}

}  // namespace unoref
