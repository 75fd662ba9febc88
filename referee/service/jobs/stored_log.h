// A log as the database has it: its run file, and chunks of frames.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "referee/play/tournament/run.h"
#include "replay/results/results.h"
#include "storage/jobs.h"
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

// `results` are those of `frames`, in order, and not empty. Returns the bytes
// that the tournament then has.
absl::StatusOr<int64_t> StoreChunk(Transaction& t, const std::string& id,
                                   const Plan& plan,
                                   absl::Span<const MatchResult> results,
                                   absl::string_view frames);

// As an Arrival has them.
std::string EncodeResults(absl::Span<const MatchResult> results);
absl::StatusOr<std::vector<MatchResult>> DecodeResults(
    const std::string& bytes);

// As a Job has them.
std::string EncodeSeatings(absl::Span<const Fixture> fixtures);
Fixture FixtureIn(const Plan& plan, const storage::Job& job, int match);

// Turns a chunk's list of matches back into results, which have what a list
// shows and no more.
class ListedResults {
 public:
  explicit ListedResults(const Plan& plan);
  MatchResult operator()(const api::Match& match) const;

 private:
  const int deal_size_;
  std::map<std::string, int> numbers_;
};

// Gives those of all a tournament's stored matches, in order.
absl::Status ForEachListed(Database& database, const std::string& id,
                           const Plan& plan,
                           absl::FunctionRef<void(MatchResult)> visit);

Report MakeHostedReport(const RunState& state);

// Nothing until a server has made the first. One from version 1 of the database
// is completed from the lists of matches, and stored again.
absl::StatusOr<std::optional<Report>> LoadReport(Database& database,
                                                 const std::string& id);

// The first part of a tournament's row.
absl::StatusOr<storage::NewTournament> DraftTournament(const Plan& plan);

// Its own, or else "round-robin: a, b and 4 more".
std::string TitleOf(const Plan& plan);

}  // namespace unoref
