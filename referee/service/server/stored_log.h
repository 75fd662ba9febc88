// A log as the database has it: its run file, and chunks of frames.
#pragma once

#include <string>
#include <vector>

#include "referee/play/tournament/run.h"
#include "replay/results/results.h"
#include "storage/tournaments.h"

namespace unoref {

// A match must fit a message, and open quickly for anybody who asks.
absl::Status CheckMatchLength(const Options& options);

// The tournament has no results yet.
absl::StatusOr<RunState> ReadStoredRun(std::string run_file);
absl::StatusOr<RunState> LoadRun(Transaction& t, const std::string& id);

// Takes any bytes at all, and plays each match again. They must be whole
// matches, one after another.
absl::StatusOr<std::vector<MatchResult>> ReplayChunk(const Plan& plan,
                                                     std::string frames);

// `results` are those of `frames`, in order, and not empty.
absl::Status StoreChunk(Transaction& t, const std::string& id, const Plan& plan,
                        absl::Span<const MatchResult> results,
                        absl::string_view frames,
                        std::chrono::microseconds played);

// Plays the stored matches again, and records them. Returns their size in
// bytes.
absl::StatusOr<int64_t> ReplayChunks(Database& database, const std::string& id,
                                     Tournament& tournament);

Report MakeHostedReport(const RunState& state,
                        const std::vector<std::string>& notices);

// Nothing while it is running.
absl::StatusOr<std::optional<Report>> ReadLastReport(Database& database,
                                                     const std::string& id);

// "round-robin: a, b and 4 more"
std::string TitleOf(const Plan& plan);

}  // namespace unoref
