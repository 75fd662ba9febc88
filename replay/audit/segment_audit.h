// Replays every match of one segment. Segments are independent of each other.
#pragma once

#include <memory>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"
#include "replay/audit/problem.h"

namespace unoref {

struct SegmentAudit {
  // Each in the order of the matches.
  std::vector<MatchResult> results;
  std::vector<std::unique_ptr<Table>> unfinished;

  std::vector<Problem> problems;  // At most one for each match.
  int64_t whole_size = 0;         // Without any torn tail.
};

// Reads the first `size` bytes. An error is a failure to read, not a problem.
absl::StatusOr<SegmentAudit> AuditSegment(const Folder& folder,
                                          const Plan& plan, int segment,
                                          int64_t size);

}  // namespace unoref
