#pragma once

#include <cstdint>
#include <vector>

#include "absl/types/span.h"

namespace unoref {

// What a Swiss's earlier stages have left.
struct SwissHistory {
  absl::Span<const int16_t> standings;  // The agents, from the top.
  // By agent: how often it has met each other one, and its byes.
  absl::Span<const std::vector<uint8_t>> meetings;
  absl::Span<const int> byes;
};

// Rearranges `places`, which has the agents a table at a time and then those
// with a bye. It changes nothing if there is no rematch, and moves a bye only
// to an agent who has had as few.
//
// At two seats no rematch is left that any pairing avoids. At more, that is a
// hard problem, and it keeps the best that a bounded search finds.
void AvoidRematches(const SwissHistory& history, int seats,
                    std::vector<int16_t>& places);

}  // namespace unoref
