// An agent plays on from every scenario under one set of rules, first a
// match at a time and then all of them interleaved.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/check/standalone_agent.h"

namespace unoref {

struct Finding {
  enum class Kind : uint8_t {
    kFault,
    kSharedMemory,  // The answer depends on which other matches are open.
    kUnrepeatable,  // Only a warning, as is the next.
    kMissedUno,
  };

  bool fails() const { return kind <= Kind::kSharedMemory; }

  Kind kind;
  std::string reason;
  Match match;  // As it was when `seat` was asked.
  Seat seat;
  Reply reply;
  std::optional<Action> earlier = {};  // The answer that this one differs from.
};

struct ConformanceResult {
  int64_t decisions = 0;
  uint32_t slowest_micros = 0;
  int peak_mebibytes = 0;         // If it is sandboxed.
  std::vector<Finding> findings;  // Faults first, and none twice.
  bool gave_up = false;           // After a timeout or a crash.
};

// A started agent gets a new process for each pass.
absl::StatusOr<ConformanceResult> Examine(const Endpoint& endpoint,
                                          const Options& options,
                                          const Timing& timing,
                                          CoreClaim* claim);

}  // namespace unoref
