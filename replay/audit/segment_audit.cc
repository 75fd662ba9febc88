#include "replay/audit/segment_audit.h"

#include <algorithm>

#include "referee/platform/status.h"
#include "replay/audit/match_replay.h"

namespace unoref {

absl::StatusOr<SegmentAudit> AuditSegment(const Folder& folder,
                                          const Plan& plan, int segment,
                                          int64_t size) {
  const std::string name = SegmentName(segment);
  FrameReader reader(folder, name, 0, size);
  std::optional<Problem> last;  // One that ends the reading.
  const auto next = [&]() -> absl::StatusOr<std::optional<Frame>> {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
    if (!frame || (frame->match >= 1 && SegmentOf(frame->match) == segment))
      return frame;
    last = Problem::InFrame(name, *frame, "does not belong in this file");
    return std::nullopt;
  };
  std::vector<MatchResult> results;
  auto [unfinished, problems, read] =
      ReplayFrames(plan, next, [&](std::unique_ptr<Table> table) {
        results.push_back(table->TakeResult());
      });
  if (absl::IsDataLoss(read)) {
    last = {.file = name, .reason = std::string(read.message())};
  } else if (!read.ok()) {
    return read;
  }
  if (last) problems.push_back(*last);
  std::ranges::sort(results, {},
                    [](const MatchResult& r) { return r.fixture.match; });
  return SegmentAudit{std::move(results), std::move(unfinished),
                      std::move(problems), reader.offset()};
}

}  // namespace unoref
