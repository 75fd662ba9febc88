// Goes through a run's finished matches in order, a segment at a time, so that
// memory does not grow with the run.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

// Where one match's frames are in its segment.
struct MatchFrames {
  // Plays the match again; damage is DataLoss.
  absl::StatusOr<std::unique_ptr<Table>> Replay(TableObserver* observer) const;

  struct Extent {
    int64_t begin;
    int64_t end;
  };

  const Folder& folder;
  const Plan& plan;
  int match;
  std::vector<Extent> extents;
};

// Of each match that has begun in a segment, in order.
absl::StatusOr<std::vector<MatchFrames>> FindFrames(const Folder& folder,
                                                    const Plan& plan,
                                                    int segment);

// Stops at the first error. `visit` may replay the match again, to watch it.
absl::Status ForEachFinishedMatch(
    const Folder& folder, const Plan& plan,
    absl::FunctionRef<absl::Status(const MatchResult&, const MatchFrames&)>
        visit);

}  // namespace unoref
