#include "storage/chunks.h"

#include <map>
#include <set>

#include "absl/strings/str_join.h"

namespace unoref::storage {
namespace {

// One search reads the results of at most this many chunks.
constexpr int kChunksPerList = 256;

std::string Array(const std::set<int>& agents) {
  return absl::StrCat("{", absl::StrJoin(agents, ","), "}");
}

MatchResult FromMessage(const std::map<std::string, int>& numbers,
                        const api::Match& match) {
  MatchResult result;
  result.fixture.match = match.match();
  result.rounds = match.rounds();
  for (const api::Match::Seat& seat : match.seats()) {
    result.fixture.agents.push_back(numbers.at(seat.agent()));
    result.seats.push_back({.rank = seat.rank(),
                            .score = seat.score(),
                            .illegal = seat.illegal(),
                            .timeouts = seat.timeouts(),
                            .forfeited = seat.forfeited(),
                            .retired = seat.absent(),
                            .think_micros = {}});
  }
  return result;
}

absl::StatusOr<Rows> FindResults(Transaction& t, const std::string& id,
                                 const MatchFilter& filter, int after,
                                 int limit) {
  std::set<int> own;
  if (filter.agent) own.insert(*filter.agent);
  std::set<int> both = own;
  if (filter.opponent) both.insert(*filter.opponent);
  return t.Query(
      absl::StrCat(R"sql(
          SELECT results FROM chunks WHERE tournament = $1 AND last_match > $2
          AND agents @> $3 AND losers @> $4 AND faulters @> $5)sql",
                   filter.faults ? " AND faulters <> '{}'" : "",
                   " ORDER BY last_match LIMIT $6"),
      {id, after, Array(both), Array(filter.lost ? own : std::set<int>()),
       Array(filter.faults ? own : std::set<int>()), limit});
}

}  // namespace

absl::Status AddChunk(Transaction& t, const std::string& id, const Plan& plan,
                      absl::Span<const MatchResult> results,
                      absl::string_view frames,
                      std::chrono::microseconds played) {
  api::ListMatchesResponse list;
  std::set<int> agents, losers, faulters;
  for (const MatchResult& result : results) {
    *list.add_matches() = ToMessage(plan, result);
    for (const Seat seat : AllSeats(result.fixture.agents.size())) {
      const SeatTag tag = SeatTag::Of(result, seat);
      agents.insert(tag.agent);
      if (tag.lost) losers.insert(tag.agent);
      if (tag.faulted) faulters.insert(tag.agent);
    }
  }
  ASSIGN_OR_RETURN(
      const Rows running,
      t.Query(R"sql(
      UPDATE tournaments
      SET finished = finished + $2, bytes = bytes + $3, played_micros = $4,
          size = greatest(size, finished + $2)
      WHERE id = $1 AND state = 1 RETURNING 1)sql",
              {id, std::ssize(results), std::ssize(frames), played.count()}));
  if (running.empty()) return absl::AbortedError("the tournament has ended");
  return t.Run("INSERT INTO chunks VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
               {id, results.front().fixture.match, results.back().fixture.match,
                Array(agents), Array(losers), Array(faulters),
                Blob{list.SerializeAsString()}, Blob{frames}});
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

absl::StatusOr<MatchPage> ListMatches(Transaction& t, const std::string& id,
                                      const Plan& plan,
                                      const MatchFilter& filter, int after,
                                      int limit) {
  std::map<std::string, int> numbers;
  for (int agent = 0; agent < plan.agents(); ++agent)
    numbers[plan.name(agent)] = agent;
  MatchPage page;
  for (int chunks = 1; chunks < kChunksPerList; chunks *= 2) {
    ASSIGN_OR_RETURN(const Rows rows,
                     FindResults(t, id, filter, after, chunks));
    for (const Row& row : rows) {
      api::ListMatchesResponse list;
      if (!list.ParseFromString(row.Text(0))) {
        return absl::DataLossError("a stored list of matches is damaged");
      }
      for (const api::Match& match : list.matches()) {
        if (match.match() <= after) continue;
        if (std::ssize(page.matches) == limit) {
          page.next = after;
          return page;
        }
        MatchResult result = FromMessage(numbers, match);
        if (filter.Admits(result)) page.matches.push_back(std::move(result));
        after = match.match();
      }
    }
    if (std::ssize(rows) < chunks) return page;
  }
  page.next = after;
  return page;
}

}  // namespace unoref::storage
