// A tournament's matches, stored in runs of consecutive ones.
#ifndef STORAGE_CHUNKS_H_
#define STORAGE_CHUNKS_H_

#include <chrono>

#include "replay/match_list.h"
#include "storage/records.h"

namespace unoref::storage {

// `results` are those of `frames`, in order, and not empty. AlreadyExists if
// any of the matches is stored, and Aborted if the tournament has ended.
absl::Status AddChunk(Transaction& t, const std::string& id, const Plan& plan,
                      absl::Span<const MatchResult> results,
                      absl::string_view frames,
                      std::chrono::microseconds played);

struct Chunk {
  int first_match;
  int last_match;
  std::string frames;
};

// The first with a match above `after`.
absl::StatusOr<std::optional<Chunk>> NextChunk(Transaction& t,
                                               const std::string& id,
                                               int after);

// The results have what a list shows, and no more.
absl::StatusOr<MatchPage> ListMatches(Transaction& t, const std::string& id,
                                      const Plan& plan,
                                      const MatchFilter& filter, int after,
                                      int limit);

}  // namespace unoref::storage

#endif  // STORAGE_CHUNKS_H_
