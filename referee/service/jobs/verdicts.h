#pragma once

#include "referee/service/protocol/messages.h"
#include "storage/tasks.h"
namespace unoref {

// Makes a version of a submission, or refuses it, and then removes its task,
// which must be locked. Returns false if it only goes back in the queue, for a
// worker that has its runtime.
absl::StatusOr<bool> StoreVerdict(
    Transaction& t, const storage::Task& task,
    const work::ReportMatchesRequest::Verdict& verdict);

}  // namespace unoref
