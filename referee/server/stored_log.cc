#include "referee/server/stored_log.h"

#include "absl/strings/str_join.h"
#include "referee/log/memory_folder.h"
#include "replay/audit.h"
#include "replay/match_replay.h"
#include "replay/site/tournament_json.h"
#include "replay/summary_text.h"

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

absl::StatusOr<std::vector<MatchResult>> ReplayChunk(const Plan& plan,
                                                     std::string frames) {
  const int64_t size = std::ssize(frames);
  const MemoryFolder folder("chunk", std::move(frames));
  FrameReader reader(folder, "chunk", 0, size);
  std::vector<MatchResult> results;
  std::unique_ptr<Table> table;
  stored::MatchRecord record;
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<Frame> frame, reader.Next());
    if (!frame) break;
    if (const auto problem = ReplayFrame(plan, *frame, table, record)) {
      return absl::DataLossError(problem->ToText());
    }
    if (table->match().over())
      results.push_back(std::exchange(table, nullptr)->TakeResult());
  }
  if (table || reader.offset() < size) {
    return absl::DataLossError("the last match is cut short");
  }
  return results;
}

storage::Snapshot TakeSnapshot(const api::Tournament& about,
                               const RunState& state,
                               const std::vector<std::string>& notices) {
  const Tournament& tournament = *state.tournament;
  const std::vector<Standing> standings = Standings(tournament);
  api::GetTournamentResponse result;
  *result.mutable_summary() =
      SummariseForAnybody(tournament, state.file, standings);
  result.set_text(SummaryText(tournament, state.file, standings));
  result.mutable_notices()->Add(notices.begin(), notices.end());
  return {Dump(TournamentJson(about.id(), about.title(), tournament, state.file,
                              standings)),
          std::move(result)};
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
