// A log as the database has it: its run file, and chunks of frames.
#ifndef REFEREE_SERVER_STORED_LOG_H_
#define REFEREE_SERVER_STORED_LOG_H_

#include <string>
#include <vector>

#include "referee/tournament/run.h"
#include "storage/tournaments.h"

namespace unoref {

// A match must fit a message, and open quickly for anybody who asks.
absl::Status CheckMatchLength(const Options& options);

// The tournament has no results yet.
absl::StatusOr<RunState> ReadStoredRun(std::string run_file);

// Takes any bytes at all, and plays each match again. They must be whole
// matches, one after another.
absl::StatusOr<std::vector<MatchResult>> ReplayChunk(const Plan& plan,
                                                     std::string frames);

storage::Snapshot TakeSnapshot(const api::Tournament& about,
                               const RunState& state,
                               const std::vector<std::string>& notices);

// "round-robin: a, b and 4 more"
std::string TitleOf(const Plan& plan);

}  // namespace unoref

#endif  // REFEREE_SERVER_STORED_LOG_H_
