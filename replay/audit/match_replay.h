// Plays matches again from their frames: the inputs go into a Table, and the
// events that come out must be the logged ones.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "referee/play/log/folder.h"
#include "referee/play/tournament/plan.h"
#include "replay/audit/problem.h"

namespace unoref {

// Gives the next frame, which may hold anything, or nothing at the end.
using FrameSource = absl::FunctionRef<absl::StatusOr<std::optional<Frame>>()>;

struct Replayed {
  // DataLoss with the first problem, or else `read`.
  absl::Status status() const {
    return problems.empty() ? read : absl::DataLossError(problems[0].ToText());
  }

  std::vector<std::unique_ptr<Table>> unfinished;  // In order.
  std::vector<Problem> problems;  // At most one for each match.
  absl::Status read;              // Why the frames ended early, if they did.
};

// The frames of several matches may be mixed. `on_over` gets each that ends.
Replayed ReplayFrames(const Plan& plan, FrameSource next,
                      absl::FunctionRef<void(std::unique_ptr<Table>)> on_over,
                      TableObserver* observer = nullptr);

// For one match's frames: as much of it as they hold, or null if there are
// none.
absl::StatusOr<std::unique_ptr<Table>> ReplayOne(const Plan& plan,
                                                 FrameSource next,
                                                 TableObserver* observer);

// Replays as much of a match as the log holds, reading only its segment.
absl::StatusOr<std::unique_ptr<Table>> ReplayMatch(
    const Folder& folder, const Plan& plan, int match,
    TableObserver* observer = nullptr);

}  // namespace unoref
