#include "replay/site/selection.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"

namespace unoref {

absl::StatusOr<std::vector<MatchRange>> ParseMatchRanges(
    absl::string_view text) {
  std::vector<MatchRange> ranges;
  for (const absl::string_view part : absl::StrSplit(text, ',')) {
    const std::vector<absl::string_view> ends = absl::StrSplit(
        absl::StripAsciiWhitespace(part), absl::MaxSplits('-', 1));
    const absl::StatusOr<int> first = ParseInt(ends.front(), 1, kMaxMatches);
    const absl::StatusOr<int> last = ParseInt(ends.back(), 1, kMaxMatches);
    if (!first.ok() || !last.ok() || *last < *first) {
      return BadInput(Quoted(part),
                      " is not a match's number, or a range such as 1-100");
    }
    ranges.push_back({*first, *last});
  }
  return ranges;
}

std::function<bool(const MatchResult&)> Selection::For(const Plan& plan) const {
  std::vector<MatchFilter> filters = {{.lost = lost, .faults = faults}};
  for (const std::string& name : agents) {
    const absl::StatusOr<int> agent = plan.FindAgent(name);
    if (!agent.ok()) return [](const MatchResult&) { return false; };
    if (!filters[0].agent) filters[0].agent = *agent;
    if (filters[0].agent == *agent) continue;
    filters.push_back(filters[0]);
    filters.back().opponent = *agent;
  }
  return [ranges = ranges, filters](const MatchResult& result) {
    const auto holds = [match = result.fixture.match](MatchRange range) {
      return range.first <= match && match <= range.last;
    };
    const auto admits = [&](const MatchFilter& filter) {
      return filter.Admits(result);
    };
    return (ranges.empty() || std::ranges::any_of(ranges, holds)) &&
           std::ranges::all_of(filters, admits);
  };
}

std::string Selection::ToText() const {
  std::vector<std::string> parts;
  if (!ranges.empty()) {
    const auto write = [](std::string* out, MatchRange range) {
      absl::StrAppend(out, range.first);
      if (range.last > range.first) absl::StrAppend(out, "-", range.last);
    };
    parts.push_back("numbered " + absl::StrJoin(ranges, ", ", write));
  }
  if (!agents.empty()) {
    parts.push_back("that " + agents[0] + (lost ? " lost" : " played"));
    if (agents.size() > 1) {
      absl::StrAppend(&parts.back(), lost ? " to " : " against ",
                      absl::StrJoin(agents.begin() + 1, agents.end(), " and "));
    }
  }
  if (faults) {
    parts.push_back("with a fault or a forfeit" +
                    (agents.empty() ? "" : " by " + agents[0]));
  }
  return absl::StrJoin(parts, ", ");
}

}  // namespace unoref
