// A tournament's matches, stored in runs of consecutive ones.
#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "storage/records.h"

namespace unoref::storage {

// What a chunk is searched by: the agents who did so in any of its matches.
struct ChunkAgents {
  std::set<int> played;
  std::set<int> lost;
  std::set<int> faulted;
};

// `results` are those of `frames`, in order, and not empty. AlreadyExists if
// any of the matches is stored, and Aborted if the tournament has ended.
// Returns the bytes that it then has in all.
absl::StatusOr<int64_t> AddChunk(Transaction& t, const std::string& id,
                                 const api::ListMatchesResponse& results,
                                 const ChunkAgents& agents,
                                 absl::string_view frames);

// A running tournament's chunks, in the order of their arrival.
struct Arrival {
  int finished;  // The tournament's matches, with this chunk's.
  int first_match;
  std::string results;  // A Results of report.proto, or empty.
};

absl::Status AddArrival(Transaction& t, int64_t task, const Arrival& arrival);
// The next few.
absl::StatusOr<std::vector<Arrival>> ReadArrivals(Transaction& t, int64_t task,
                                                  int after);

absl::StatusOr<bool> HasMatch(Transaction& t, const std::string& id, int match);

struct Chunk {
  int first_match;
  int last_match;
  std::string frames;
};

// The first with a match above `after`.
absl::StatusOr<std::optional<Chunk>> NextChunk(Transaction& t,
                                               const std::string& id,
                                               int after);

// The results of the next `limit` chunks that have all these agents, and with
// `any_fault` a fault by anybody.
absl::StatusOr<std::vector<api::ListMatchesResponse>> FindResults(
    Transaction& t, const std::string& id, const ChunkAgents& having,
    bool any_fault, int after, int limit);

}  // namespace unoref::storage
