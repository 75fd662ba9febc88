// The one way to read a whole log. Every match is played again and checked
// against the schedule, so `verify`, `standings`, `resume` and `merge` never
// build on a result that does not follow from the secret and the inputs.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/play/tournament/run.h"
#include "replay/audit/problem.h"

namespace unoref {

inline constexpr size_t kMaxProblems = 100;

struct Audit {
  bool complete() const {
    return problems.empty() && state && state->file.matches_hash();
  }

  // Absent if run.unolog is damaged. The tournament stops at any other damage.
  std::optional<RunState> state;
  std::vector<Problem> problems;
  // Some problem is worse than the loss of the end of a file.
  bool damaged = false;
  // Each segment's size without any torn tail.
  std::map<std::string, int64_t> whole_sizes;
};

// Reads run.unolog alone, and so gives a tournament with no results. A foreign
// file or an unknown version is InvalidArgument; damage is DataLoss.
absl::StatusOr<RunState> ReadRunFile(const Folder& folder);

// Changes nothing, and is safe while a referee writes. An error means that the
// log could not be checked.
absl::StatusOr<Audit> AuditLog(const Folder& folder, int threads);

// DataLoss with the first problem, if there is one.
absl::Status FirstProblem(const Audit& audit);

// Makes an audited log ready for more frames, by cutting off its torn tails.
// Damage is an error, and then nothing is changed.
absl::StatusOr<RunState> Recover(Folder& folder, Audit audit);

}  // namespace unoref
