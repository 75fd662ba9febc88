#include "replay/segment_audit.h"

#include <algorithm>
#include <map>

#include "referee/status.h"
#include "replay/match_replay.h"

namespace unoref {
namespace {

struct MatchState {
  std::unique_ptr<Table> table;
  bool finished = false;
  bool failed = false;
};

}  // namespace

absl::StatusOr<SegmentAudit> AuditSegment(const Folder& folder,
                                          const Plan& plan, int segment,
                                          int64_t size) {
  const std::string name = SegmentName(segment);
  SegmentAudit audit;
  std::map<int, MatchState> matches;
  stored::MatchRecord record;
  FrameReader reader(folder, name, 0, size);
  while (true) {
    const absl::StatusOr<std::optional<Frame>> next = reader.Next();
    if (absl::IsDataLoss(next.status())) {
      audit.problems.push_back(
          {.file = name, .reason = std::string(next.status().message())});
      break;
    }
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, next);
    if (!frame) break;
    const auto misplaced = [&](absl::string_view what) {
      return Problem{
          .file = name,
          .match = frame->match,
          .reason = absl::StrCat("the frame at byte ", frame->offset, what)};
    };
    if (frame->match < 1 || SegmentOf(frame->match) != segment) {
      audit.problems.push_back(misplaced(" does not belong in this file"));
      break;
    }
    auto& [table, finished, failed] = matches[frame->match];
    if (failed) continue;
    std::optional<Problem> problem =
        finished ? misplaced(" repeats a match that is over")
                 : ReplayFrame(plan, *frame, table, record);
    failed = problem.has_value();
    if (problem) {
      audit.problems.push_back(*std::move(problem));
      table.reset();
    } else if (table->match().over()) {
      audit.results.push_back(table->TakeResult());
      finished = true;
      table.reset();
    }
  }
  audit.whole_size = reader.offset();
  std::ranges::sort(audit.results, {},
                    [](const MatchResult& r) { return r.fixture.match; });
  for (auto& [number, match] : matches) {
    if (match.table) audit.unfinished.push_back(std::move(match.table));
  }
  return audit;
}

}  // namespace unoref
