#include "referee/service/server/database_reader.h"

#include "referee/play/log/memory_folder.h"
#include "replay/site/tournament_json.h"
#include "replay/transcript/json.h"
#include "storage/chunks.h"

namespace unoref {
namespace {

// One search reads the results of at most this many chunks.
constexpr int kChunksPerList = 256;

// It has what a list shows, and no more.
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

storage::ChunkAgents AgentsWanted(const MatchFilter& filter) {
  storage::ChunkAgents agents;
  if (filter.agent) agents.played = {*filter.agent};
  if (filter.lost) agents.lost = agents.played;
  if (filter.faults) agents.faulted = agents.played;
  if (filter.opponent) agents.played.insert(*filter.opponent);
  return agents;
}

class DatabaseReader final : public TournamentReader {
 public:
  DatabaseReader(Database& database, Scheduler& scheduler, std::string id,
                 std::unique_ptr<const Plan> plan)
      : database_(database),
        scheduler_(scheduler),
        id_(std::move(id)),
        plan_(std::move(plan)) {}

  const Plan& plan() const override { return *plan_; }

  absl::StatusOr<Json> Describe() override {
    ASSIGN_OR_RETURN(const api::Tournament about,
                     database_.Fetch(storage::FindTournament, id_));
    ASSIGN_OR_RETURN(const Report report, scheduler_.Results(id_));
    Json json = ToJson(about);
    json.update(TournamentJson(*plan_, report));
    json["notices"] = report.notices();
    return json;
  }

  absl::StatusOr<MatchPage> List(const MatchFilter& filter, int after,
                                 int limit) override {
    std::map<std::string, int> numbers;
    for (int agent = 0; agent < plan_->agents(); ++agent)
      numbers[plan_->name(agent)] = agent;
    MatchPage page;
    for (int chunks = 1; chunks < kChunksPerList; chunks *= 2) {
      ASSIGN_OR_RETURN(
          const auto lists,
          database_.Fetch(storage::FindResults, id_, AgentsWanted(filter),
                          filter.faults, after, chunks));
      for (const api::ListMatchesResponse& list : lists) {
        for (const api::Match& match : list.matches()) {
          if (match.match() <= after) continue;
          if (std::ssize(page.matches) == limit)
            return MatchPage{std::move(page.matches), after};
          MatchResult result = FromMessage(numbers, match);
          if (filter.Admits(result)) page.matches.push_back(std::move(result));
          after = match.match();
        }
      }
      if (std::ssize(lists) < chunks) return page;
    }
    return MatchPage{std::move(page.matches), after};
  }

  absl::StatusOr<std::shared_ptr<const Folder>> FolderOf(int match) override {
    ASSIGN_OR_RETURN(auto chunk,
                     database_.Fetch(storage::NextChunk, id_, match - 1));
    if (!chunk || match < chunk->first_match) return NoSuchMatch(match);
    return std::make_shared<const MemoryFolder>(SegmentName(SegmentOf(match)),
                                                std::move(chunk->frames));
  }

 private:
  Database& database_;
  Scheduler& scheduler_;
  const std::string id_;
  const std::unique_ptr<const Plan> plan_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<TournamentReader>> OpenDatabaseReader(
    Database& database, Scheduler& scheduler, const std::string& id) {
  ASSIGN_OR_RETURN(RunState state, database.Fetch(LoadRun, id));
  return std::make_shared<DatabaseReader>(database, scheduler, id,
                                          std::move(state.plan));
}

}  // namespace unoref
