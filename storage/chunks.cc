#include "storage/chunks.h"

#include "absl/strings/str_join.h"

namespace unoref::storage {
namespace {

std::string Array(const std::set<int>& agents) {
  return absl::StrCat("{", absl::StrJoin(agents, ","), "}");
}

}  // namespace

absl::Status AddChunk(Transaction& t, const std::string& id,
                      const api::ListMatchesResponse& results,
                      const ChunkAgents& agents, absl::string_view frames,
                      std::chrono::microseconds played) {
  ASSIGN_OR_RETURN(const Rows running,
                   t.Query(R"sql(
      UPDATE tournaments
      SET finished = finished + $2, bytes = bytes + $3, played_micros = $4,
          size = greatest(size, finished + $2)
      WHERE id = $1 AND state = 1 RETURNING 1)sql",
                           {id, results.matches_size(), std::ssize(frames),
                            played.count()}));
  if (running.empty()) return absl::AbortedError("the tournament has ended");
  return t.Run(
      "INSERT INTO chunks VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
      {id, results.matches(0).match(), results.matches().rbegin()->match(),
       Array(agents.played), Array(agents.lost), Array(agents.faulted),
       Blob{results.SerializeAsString()}, Blob{frames}});
}

absl::StatusOr<std::optional<Chunk>> NextChunk(Transaction& t,
                                               const std::string& id,
                                               int after) {
  ASSIGN_OR_RETURN(Rows rows, t.Query(R"sql(
      SELECT first_match, last_match, frames FROM chunks
      WHERE tournament = $1 AND last_match > $2 ORDER BY last_match LIMIT 1)sql",
                                      {id, after}));
  if (rows.empty()) return std::nullopt;
  return Chunk{static_cast<int>(rows[0].Number(0)),
               static_cast<int>(rows[0].Number(1)),
               std::move(rows[0].columns[2])};
}

absl::StatusOr<std::vector<api::ListMatchesResponse>> FindResults(
    Transaction& t, const std::string& id, const ChunkAgents& having,
    bool any_fault, int after, int limit) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query(absl::StrCat(R"sql(
    SELECT results FROM chunks
    WHERE tournament = $1 AND last_match > $2
      AND agents @> $3 AND losers @> $4 AND faulters @> $5)sql",
                           any_fault ? " AND faulters <> '{}'" : "",
                           " ORDER BY last_match LIMIT $6"),
              {id, after, Array(having.played), Array(having.lost),
               Array(having.faulted), limit}));
  std::vector<api::ListMatchesResponse> lists;
  for (const Row& row : rows) {
    if (lists.emplace_back().ParseFromString(row.Text(0))) continue;
    return absl::DataLossError("a stored list of matches is damaged");
  }
  return lists;
}

}  // namespace unoref::storage
