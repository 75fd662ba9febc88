#include "referee/service/server/stored_log.h"

#include "absl/strings/str_join.h"
#include "referee/play/log/memory_folder.h"
#include "replay/audit/audit.h"
#include "replay/audit/match_replay.h"
#include "replay/results/match_list.h"
#include "storage/chunks.h"

namespace unoref {

absl::Status CheckMatchLength(const Options& options) {
  if (int64_t{options.max_turns} * options.max_rounds <= 400'000)
    return absl::OkStatus();
  return BadInput(
      "on a server, max_turns times max_rounds is at most 400,000; lower one "
      "with --rule");
}

absl::StatusOr<RunState> ReadStoredRun(std::string run_file) {
  return ReadRunFile(MemoryFolder(kRunFile, std::move(run_file)));
}

absl::StatusOr<RunState> LoadRun(Transaction& t, const std::string& id) {
  ASSIGN_OR_RETURN(std::string run_file, storage::ReadRunFile(t, id));
  return ReadStoredRun(std::move(run_file));
}

absl::StatusOr<std::vector<MatchResult>> ReplayChunk(const Plan& plan,
                                                     std::string frames) {
  const int64_t size = std::ssize(frames);
  const MemoryFolder folder("chunk", std::move(frames));
  FrameReader reader(folder, "chunk", 0, size);
  std::vector<MatchResult> results;
  int latest = 0;
  size_t begun = 0;
  const auto next = [&]() -> absl::StatusOr<std::optional<Frame>> {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
    if (!frame || (begun > 0 && frame->match == latest)) return frame;
    if (begun++ == results.size() &&
        std::exchange(latest, frame->match) < frame->match)
      return frame;
    return absl::DataLossError("the matches do not come one after another");
  };
  const Replayed replayed =
      ReplayFrames(plan, next, [&](std::unique_ptr<Table> table) {
        results.push_back(table->TakeResult());
      });
  RETURN_IF_ERROR(replayed.status());
  if (!replayed.unfinished.empty() || reader.offset() < size) {
    return absl::DataLossError("the last match is cut short");
  }
  return results;
}

absl::Status StoreChunk(Transaction& t, const std::string& id, const Plan& plan,
                        absl::Span<const MatchResult> results,
                        absl::string_view frames,
                        std::chrono::microseconds played) {
  api::ListMatchesResponse list;
  storage::ChunkAgents agents;
  for (const MatchResult& result : results) {
    *list.add_matches() = ToMessage(plan, result);
    for (const Seat seat : AllSeats(result.fixture.agents.size())) {
      const SeatTag tag = SeatTag::Of(result, seat);
      agents.played.insert(tag.agent);
      if (tag.lost) agents.lost.insert(tag.agent);
      if (tag.faulted) agents.faulted.insert(tag.agent);
    }
  }
  return storage::AddChunk(t, id, list, agents, frames, played);
}

absl::StatusOr<int64_t> ReplayChunks(Database& database, const std::string& id,
                                     Tournament& tournament) {
  int64_t bytes = 0;
  for (int after = 0;;) {
    ASSIGN_OR_RETURN(auto chunk, database.Fetch(storage::NextChunk, id, after));
    if (!chunk) return bytes;
    bytes += std::ssize(chunk->frames);
    ASSIGN_OR_RETURN(auto results,
                     ReplayChunk(tournament.plan(), std::move(chunk->frames)));
    after = chunk->last_match;
    // One at a time, since a chunk of an imported log may span stages. A
    // shard's has gaps.
    for (MatchResult& result : results) {
      const int match = result.fixture.match;
      if (match < chunk->first_match || match > after ||
          !tournament.Check(result.fixture).ok())
        return absl::DataLossError(
            absl::StrCat("match ", match, " is not the schedule's"));
      tournament.Record(std::move(result));
    }
  }
}

Report MakeHostedReport(const RunState& state,
                        const std::vector<std::string>& notices) {
  Report report = MakePublicReport(state, Standings(*state.tournament));
  report.mutable_notices()->Add(notices.begin(), notices.end());
  return report;
}

absl::StatusOr<std::optional<Report>> ReadLastReport(Database& database,
                                                     const std::string& id) {
  ASSIGN_OR_RETURN(std::optional<Report> stored,
                   database.Fetch(storage::ReadReport, id));
  if (!stored || stored->rows_size() == stored->summary().standings_size())
    return stored;
  // It is from version 1 of the database.
  ASSIGN_OR_RETURN(const RunState state, database.Fetch(LoadRun, id));
  // One that was cancelled for its damaged log shows no results.
  if (stored->summary().matches() > 0)
    RETURN_IF_ERROR(ReplayChunks(database, id, *state.tournament).status());
  state.tournament->CountStragglers();
  Report report = MakeHostedReport(
      state, {stored->notices().begin(), stored->notices().end()});
  RETURN_IF_ERROR(database.Transact(
      [&](Transaction& t) { return storage::ReplaceReport(t, id, report); }));
  return report;
}

std::string TitleOf(const Plan& plan) {
  const int shown = plan.agents() <= 3 ? plan.agents() - 1 : 2;
  std::vector<std::string> names(shown);
  for (int agent = 0; agent < shown; ++agent) names[agent] = plan.name(agent);
  return absl::StrCat(
      FormatName(plan.schedule()), ": ", absl::StrJoin(names, ", "), " and ",
      plan.agents() <= 3 ? plan.name(shown)
                         : absl::StrCat(plan.agents() - shown, " more"));
}

}  // namespace unoref
