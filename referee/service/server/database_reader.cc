#include "referee/service/server/database_reader.h"

#include "referee/play/log/memory_folder.h"
#include "referee/service/jobs/stored_log.h"
#include "replay/transcript/json.h"
#include "storage/chunks.h"

namespace unoref {
namespace {

// One search reads the results of at most this many chunks.
constexpr int kChunksPerList = 256;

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
  using Describer = std::function<absl::StatusOr<Json>(const Plan&)>;

  DatabaseReader(Database& database, std::string id,
                 std::unique_ptr<const Plan> plan, Describer describe)
      : database_(database),
        id_(std::move(id)),
        plan_(std::move(plan)),
        describe_(std::move(describe)) {}

  const Plan& plan() const override { return *plan_; }

  absl::StatusOr<Json> Describe() override { return describe_(*plan_); }

  absl::StatusOr<MatchPage> List(const MatchFilter& filter, int after,
                                 int limit) override {
    const ListedResults listed(*plan_);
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
          MatchResult result = listed(match);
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

  const std::string id_;
  const std::unique_ptr<const Plan> plan_;
  const Describer describe_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<TournamentReader>> OpenDatabaseReader(
    Database& database, const std::string& id,
    DatabaseReader::Describer describe) {
  ASSIGN_OR_RETURN(RunState state, database.Fetch(LoadRun, id));
  return std::make_shared<DatabaseReader>(database, id, std::move(state.plan),
                                          std::move(describe));
}

}  // namespace unoref
