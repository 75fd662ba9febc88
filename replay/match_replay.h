// Plays one match again from its frames: the inputs go into a Table, and the
// events that come out must be the logged ones.
#ifndef REPLAY_MATCH_REPLAY_H_
#define REPLAY_MATCH_REPLAY_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "referee/log/folder.h"
#include "referee/tournament/plan.h"
#include "replay/problem.h"

namespace unoref {

// Takes the match's next frame, whatever it holds. `table` is null before the
// first, and of no use after a problem. `record` is only memory to reuse.
std::optional<Problem> ReplayFrame(const Plan& plan, const Frame& frame,
                                   std::unique_ptr<Table>& table,
                                   stored::MatchRecord& record,
                                   Witness* witness = nullptr);

// Replays as much of a match as the log holds, reading only its segment.
absl::StatusOr<std::unique_ptr<Table>> ReplayMatch(const Folder& folder,
                                                   const Plan& plan, int match,
                                                   Witness* witness = nullptr);

}  // namespace unoref

#endif  // REPLAY_MATCH_REPLAY_H_
