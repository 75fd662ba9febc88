#include "referee/server/stored_archive.h"

#include "referee/log/memory_folder.h"
#include "replay/json.h"
#include "storage/chunks.h"

namespace unoref {
namespace {

class StoredArchive final : public Archive {
 public:
  StoredArchive(Database& database, Scheduler& scheduler, std::string id,
                std::unique_ptr<const Plan> plan)
      : database_(database),
        scheduler_(scheduler),
        id_(std::move(id)),
        plan_(std::move(plan)) {}

  const Plan& plan() const override { return *plan_; }

  absl::StatusOr<Json> Describe() override {
    ASSIGN_OR_RETURN(const api::Tournament about,
                     database_.Fetch([&](Transaction& t) {
                       return storage::FindTournament(t, id_);
                     }));
    ASSIGN_OR_RETURN(const storage::Snapshot snapshot,
                     scheduler_.Snapshot(id_));
    Json json = ToJson(about);
    json.update(Json::parse(snapshot.description));
    json["notices"] = snapshot.result.notices();
    return json;
  }

  absl::StatusOr<MatchPage> List(const MatchFilter& filter, int after,
                                 int limit) override {
    return database_.Fetch([&](Transaction& t) {
      return storage::ListMatches(t, id_, *plan_, filter, after, limit);
    });
  }

  absl::StatusOr<std::shared_ptr<const Folder>> FolderOf(int match) override {
    ASSIGN_OR_RETURN(auto chunk, database_.Fetch([&](Transaction& t) {
      return storage::NextChunk(t, id_, match - 1);
    }));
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

absl::StatusOr<std::shared_ptr<Archive>> OpenStoredArchive(
    Database& database, Scheduler& scheduler, const std::string& id) {
  ASSIGN_OR_RETURN(std::string run_file, database.Fetch([&](Transaction& t) {
    return storage::ReadRunFile(t, id);
  }));
  ASSIGN_OR_RETURN(RunState state, ReadStoredRun(std::move(run_file)));
  return std::make_shared<StoredArchive>(database, scheduler, id,
                                         std::move(state.plan));
}

}  // namespace unoref
