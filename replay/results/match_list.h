// Searching among finished matches.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "referee/play/tournament/plan.h"

namespace unoref {

// What a search asks of one seat in a match.
struct SeatTag {
  static SeatTag Of(const MatchResult& result, Seat seat);

  uint16_t agent : 13;
  bool lost : 1;     // Somebody ranked ahead.
  bool faulted : 1;  // An illegal move, a timeout or a forfeit.
  bool known : 1;    // False in a tag that was never set.
};

// With an agent, `lost`, `faults` and `fault` are that agent's. With an
// opponent too, `lost` means to that opponent.
struct MatchFilter {
  enum class FaultKind : uint8_t { kIllegal, kTimeout, kForfeit };

  bool Admits(const MatchResult& result) const;
  // False only if no match with these tags is admitted.
  bool MayAdmit(absl::Span<const SeatTag> seats) const;

  std::optional<int> agent = {};
  std::optional<int> opponent = {};
  bool lost = false;
  bool faults = false;
  std::optional<FaultKind> fault = {};  // Narrows `faults`, which must be set.
  bool rated = false;
};

struct MatchPage {
  std::vector<MatchResult> matches;
  std::optional<int> next;  // Where the search stopped, if it is not over.
};

}  // namespace unoref
