// What becomes of a task that workers fail at.

#pragma once

#include <map>
#include <string>

#include "referee/play/tournament/plan.h"
#include "storage/tasks.h"
namespace unoref {

// Unless it has it, or has too many. The text may be any bytes.
void AddNotice(storage::Task& task, absl::string_view text);

// Has the Director end a tournament with the matches that it has. The task must
// be locked, and then updated.
absl::Status CancelTask(Transaction& t, storage::Task& task);

struct LeaseFailure {
  std::string cause;
  std::map<int, stored::Agent> agents =
      {};  // Those that did not build, by number.
};

// The task is tried again after a wait that doubles. If it keeps failing, the
// agents at fault are retired. With none, a submission is set aside for good,
// and a tournament of the ladder is cancelled. Any other waits up to ten
// minutes each time.
//
// The task must be locked. Returns whether it is still there, and so to be
// updated.
absl::StatusOr<bool> CountFailure(Transaction& t, storage::Task& task,
                                  const LeaseFailure& failure);

}  // namespace unoref
