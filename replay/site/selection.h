// The matches whose replays a static site holds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "replay/results/match_list.h"

namespace unoref {

struct MatchRange {
  int first;
  int last;
};

// Reads numbers and ranges with commas between: "1-100,250".
absl::StatusOr<std::vector<MatchRange>> ParseMatchRanges(
    absl::string_view text);

// A match must fit every part that is set.
struct Selection {
  // Admits no match of a tournament that lacks one of `agents`.
  std::function<bool(const MatchResult&)> For(const Plan& plan) const;

  // Words to follow "those", or nothing if no part is set.
  std::string ToText() const;

  std::vector<MatchRange> ranges = {};
  // `lost` and `faults` are the first one's. The others are its opponents.
  std::vector<std::string> agents = {};
  bool lost = false;
  bool faults = false;
};

}  // namespace unoref
