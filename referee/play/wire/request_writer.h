// Writes a PlayRequest straight from the rules' types into protobuf's encoding.
// Building message objects first would cost several times all the rest of a
// decision. Field numbers come from the generated code, whose parser the tests
// read this with.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/strings/string_view.h"
#include "referee/game/rules/match.h"
#include "referee/play/wire/convert.h"

namespace unoref {

// The events that go with a decision or an ending.
struct NewEvents {
  uint64_t match_id = 0;
  int first_event = 0;
  // Yields each event, as the seat saw it, and then nothing.
  absl::FunctionRef<std::optional<Event>()> next_event;
};

class RequestWriter {
 public:
  void AddRules(const wire::Rules& rules);
  void AddDecision(uint64_t id, uint32_t seed, const Match& match, Seat seat,
                   const NewEvents& new_events);
  void AddEnding(const Match& match, Seat seat, const NewEvents& new_events);

  absl::string_view bytes() const { return {buffer_.data(), size_}; }
  void Clear() { size_ = 0; }

 private:
  std::string buffer_;
  size_t size_ = 0;
};

}  // namespace unoref
