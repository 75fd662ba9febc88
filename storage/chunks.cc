#include "storage/chunks.h"

namespace unoref::storage {
absl::StatusOr<int64_t> AddChunk(Transaction& t, const std::string& id,
                                 const api::ListMatchesResponse& results,
                                 const ChunkAgents& agents,
                                 absl::string_view frames) {
  ASSIGN_OR_RETURN(const Rows running,
                   t.Query(R"sql(
      UPDATE tournaments
      SET finished = finished + $2, bytes = bytes + $3,
          size = greatest(size, finished + $2)
      WHERE id = $1 AND state <= 1 RETURNING bytes)sql",
                           {id, results.matches_size(), std::ssize(frames)}));
  if (running.empty()) return absl::AbortedError("the tournament has ended");
  RETURN_IF_ERROR(t.Run(
      "INSERT INTO chunks VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
      {id, results.matches(0).match(), results.matches().rbegin()->match(),
       ArrayOf(agents.played), ArrayOf(agents.lost), ArrayOf(agents.faulted),
       Blob{results.SerializeAsString()}, Blob{frames}}));
  return running[0].Number(0);
}

absl::Status AddArrival(Transaction& t, int64_t task, const Arrival& arrival) {
  return t.Run(
      "INSERT INTO arrivals VALUES ($1, $2, $3, $4)",
      {task, arrival.finished, arrival.first_match, Blob{arrival.results}});
}

absl::StatusOr<std::vector<Arrival>> ReadArrivals(Transaction& t, int64_t task,
                                                  int after) {
  return ReadEach(
      t.Query(R"sql(
      SELECT finished, first_match, results FROM arrivals WHERE task = $1 AND finished > $2
      ORDER BY finished LIMIT 32)sql",
              {task, after}),
      +[](const Row& row) {
        return Arrival{row.Int(0), row.Int(1), row.Text(2)};
      });
}

absl::StatusOr<bool> HasMatch(Transaction& t, const std::string& id,
                              int match) {
  return t.Any(R"sql(
      SELECT FROM (SELECT first_match FROM chunks WHERE tournament = $1 AND last_match >= $2
                   ORDER BY last_match LIMIT 1) chunk WHERE first_match <= $2)sql",
               {id, match});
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
              {id, after, ArrayOf(having.played), ArrayOf(having.lost),
               ArrayOf(having.faulted), limit}));
  std::vector<api::ListMatchesResponse> lists;
  for (const Row& row : rows) {
    if (lists.emplace_back().ParseFromString(row.Text(0))) continue;
    return absl::DataLossError("a stored list of matches is damaged");
  }
  return lists;
}

}  // namespace unoref::storage
