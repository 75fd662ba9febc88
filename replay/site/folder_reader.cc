#include "replay/site/folder_reader.h"

#include <atomic>
#include <chrono>
#include <map>

#include "referee/platform/status.h"
#include "referee/platform/system/folder_lock.h"
#include "referee/platform/threads/mutex.h"
#include "referee/play/log/segment.h"
#include "replay/audit/audit.h"
#include "replay/audit/finished_matches.h"
#include "replay/audit/match_replay.h"
#include "replay/audit/segment_audit.h"
#include "replay/site/match_index.h"
#include "replay/site/standings_cache.h"
#include "replay/site/tournament_json.h"

namespace unoref {
namespace {

// How much one request may do.
constexpr std::chrono::milliseconds kReadingTime(150);
constexpr int kSegmentsPerList = 8;
constexpr int kReplaysPerList = 4096;

// A comparison ends by rewriting its last segment, and `resume` begins by
// cutting off a torn tail. To a reader that is under way, either looks like
// damage.
template <typename Read>
auto RetryOnce(Read read) {
  auto result = read();
  return absl::IsDataLoss(result.status()) ? read() : result;
}

class FolderReader final : public TournamentReader {
 public:
  FolderReader(std::shared_ptr<const DiskFolder> folder, std::string title,
               RunState state)
      : folder_(std::move(folder)),
        cache_(*folder_),
        title_(std::move(title)),
        plan_(*state.plan),
        state_(std::move(state)),
        last_match_(static_cast<int>(state_.tournament->format().max_size())),
        sealed_(state_.file.matches_hash().has_value()),
        index_(plan().schedule().seats()) {
    if (std::optional<Json> entry = cache_.Find()) {
      cached_ = std::move((*entry)["description"]);
      cached_["title"] = title_;
      for (const Json& segment : (*entry)["index"])
        index_.Restore(segment[0], segment[1].get_binary());
    }
  }

  const Plan& plan() const override { return plan_; }

  absl::StatusOr<Json> Describe() override {
    return RetryOnce([&] { return DescribeOnce(); });
  }
  absl::StatusOr<MatchPage> List(const MatchFilter& filter, int after,
                                 int limit) override {
    return RetryOnce([&] { return ListOnce(filter, after, limit); });
  }
  absl::StatusOr<std::shared_ptr<const Folder>> FolderOf(int match) override {
    return RetryOnce([&] { return FolderOnce(match); });
  }

 private:
  absl::StatusOr<Json> DescribeOnce() {
    if (!cached_.is_null() && cache_.IsCurrent()) return cached_;
    const MutexLock lock(reading_);
    // Before reading, so that a run that has just ended is seen to be complete.
    const bool playing = FolderLock::IsTaken(folder_->path());
    RETURN_IF_ERROR(ReadMore());
    if (description_.is_null()) {
      description_ = {{"id", kLocalId}, {"title", title_}};
      description_.update(TournamentJson(
          plan(),
          MakePublicReport(state_, loading_ ? std::vector<Standing>()
                                            : Standings(*state_.tournament))));
    }
    description_["stopped"] = !playing && !sealed_;
    if (sealed_ && !loading_ && state_.tournament->complete() &&
        !std::exchange(kept_, true)) {
      Json index = Json::array();
      for (auto& [segment, bytes] : index_.Save())
        index.push_back({segment, Json::binary(std::move(bytes))});
      cache_.Keep({{"description", description_}, {"index", std::move(index)}});
    }
    return description_;
  }

  absl::StatusOr<MatchPage> ListOnce(const MatchFilter& filter, int after,
                                     int limit) {
    RETURN_IF_ERROR(FindFinishedDeals());
    ASSIGN_OR_RETURN(const auto sizes, MeasureSegments(*folder_));
    MatchPage page;
    int segments = 0;
    int replays = 0;
    for (const auto& [segment, size] : sizes) {
      const int first = std::max(after, segment * kMatchesPerSegment) + 1;
      const int last = (segment + 1) * kMatchesPerSegment;
      if (!index_.MayHave(filter, first, last)) continue;
      if (++segments > kSegmentsPerList) {
        page.next = first - 1;
        return page;
      }
      ASSIGN_OR_RETURN(const auto all, FindFrames(*folder_, plan(), segment));
      for (const MatchFrames& frames : all) {
        const int match = frames.match;
        if (match < first || !index_.MayHave(filter, match, match)) continue;
        if (std::ssize(page.matches) == limit || ++replays > kReplaysPerList) {
          page.next = match - 1;
          return page;
        }
        ASSIGN_OR_RETURN(const auto table, frames.Replay(nullptr));
        if (!IsPublic(*table)) continue;
        MatchResult result = table->TakeResult();
        if (filter.Admits(result)) page.matches.push_back(std::move(result));
      }
    }
    return page;
  }

  absl::StatusOr<std::shared_ptr<const Folder>> FolderOnce(int match) {
    if (match > last_match_) return NoSuchMatch(match);
    RETURN_IF_ERROR(FindFinishedDeals());
    const auto table = ReplayMatch(*folder_, plan(), match);
    if (absl::IsNotFound(table.status())) return NoSuchMatch(match);
    RETURN_IF_ERROR(table.status());
    if (!IsPublic(**table)) return NoSuchMatch(match);
    return folder_;
  }

  bool DealsMayBeOpen() const { return plan().schedule().paired() && !sealed_; }

  absl::Status FindFinishedDeals() {
    if (!DealsMayBeOpen()) return absl::OkStatus();
    const MutexLock lock(reading_);
    return ReadMore();
  }

  bool IsPublic(const Table& table) const {
    if (!table.match().over()) return false;
    const int size = plan().deal_size();
    const int first = (table.fixture().match - 1) / size * size + 1;
    return !DealsMayBeOpen() || index_.HasAll(first, first + size - 1);
  }

  // Replays the segments that have changed, for as long as one request may.
  absl::Status ReadMore() ABSL_EXCLUSIVE_LOCKS_REQUIRED(reading_) {
    if (sealed_ && !loading_ && state_.tournament->complete()) {
      return absl::OkStatus();
    }
    const auto deadline = std::chrono::steady_clock::now() + kReadingTime;
    // Before the segments, so that a seal covers no match that is not seen.
    ASSIGN_OR_RETURN(RunFile file, RunFile::Read(*folder_));
    if (file.header().secret() != plan().header.secret()) {
      return absl::DataLossError("the folder holds another run now");
    }
    if (file.seal() != state_.file.seal()) description_ = nullptr;
    state_.file = std::move(file);
    sealed_ = state_.file.matches_hash().has_value();
    ASSIGN_OR_RETURN(const auto sizes, MeasureSegments(*folder_));
    for (const auto& [segment, size] : sizes) {
      if (size == read_sizes_[segment] || state_.tournament->complete()) {
        continue;
      }
      if (std::chrono::steady_clock::now() > deadline) return absl::OkStatus();
      RETURN_IF_ERROR(ReadSegment(segment, size));
    }
    if (std::exchange(loading_, false)) description_ = nullptr;
    return absl::OkStatus();
  }

  absl::Status ReadSegment(int segment, int64_t size)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(reading_) {
    ASSIGN_OR_RETURN(SegmentAudit found,
                     AuditSegment(*folder_, plan(), segment, size));
    if (!found.problems.empty()) {
      return absl::DataLossError(found.problems[0].ToText());
    }
    description_ = nullptr;
    Tournament& tournament = *state_.tournament;
    for (MatchResult& result : found.results) {
      const int match = result.fixture.match;
      const std::optional<int> position = tournament.PositionOf(match);
      if (position && tournament.Recorded(*position)) continue;
      if (!tournament.Check(result.fixture).ok()) {
        return absl::DataLossError(
            absl::StrCat("match ", match, " is not the schedule's"));
      }
      index_.Add(result);
      tournament.Record(std::move(result));
    }
    read_sizes_[segment] = size;
    return absl::OkStatus();
  }

  const std::shared_ptr<const DiskFolder> folder_;
  const StandingsCache cache_;
  Json cached_;  // The description, if the cache had one. It never changes.
  const std::string title_;
  const Plan& plan_;

  Mutex reading_;
  RunState state_ ABSL_GUARDED_BY(reading_);
  std::map<int, int64_t> read_sizes_ ABSL_GUARDED_BY(reading_);
  bool loading_ ABSL_GUARDED_BY(reading_) = true;
  Json description_ ABSL_GUARDED_BY(reading_);  // Null when it is out of date.

  bool kept_ ABSL_GUARDED_BY(reading_) = false;  // In the cache.
  const int last_match_;
  std::atomic<bool> sealed_;
  MatchIndex index_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<TournamentReader>> OpenFolderReader(
    std::shared_ptr<const DiskFolder> folder, const std::string& title) {
  ASSIGN_OR_RETURN(RunState state, ReadRunFile(*folder));
  const std::string given = state.plan->header.title();
  return std::make_shared<FolderReader>(
      std::move(folder), given.empty() ? title : given, std::move(state));
}

}  // namespace unoref
