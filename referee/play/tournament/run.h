// A run in progress: it hands matches to drivers, and makes what they store
// durable, in groups. A result counts only once it is on the disk.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "referee/platform/threads/mutex.h"
#include "referee/play/log/run_file.h"
#include "referee/play/match/driver.h"
#include "referee/play/tournament/match_queue.h"
#include "referee/play/tournament/tournament.h"

namespace unoref {

// Everything that a log says.
struct RunState {
  RunFile file;
  std::unique_ptr<const Plan> plan;
  std::unique_ptr<Tournament> tournament;
  std::vector<std::unique_ptr<Table>> unfinished;  // In order.
};

class Run final : public MatchSource {
 public:
  // Both must outlive this, and the log in `folder` have no torn tail.
  Run(Folder& folder, RunState& state);

  // These may be called from any thread.
  std::unique_ptr<Table> NextTable() override;
  void Store(int match, absl::string_view frame,
             std::optional<MatchResult> result) override;
  void Notice(AgentNotice notice) override;
  // For one who chooses their order: takes every match that may begin, each of
  // which is then for `Begin`. With `once_all_are_counted`, it takes none until
  // all that were taken before are counted, which gives the most at once.
  std::vector<Fixture> TakeAll(bool once_all_are_counted);
  // Null while the disk is behind.
  std::unique_ptr<Table> Begin(const Fixture& fixture);

  // For a driver with nothing to do: waits until a match can begin, or a stop.
  void AwaitMatch();
  // Tells every thread to wind up.
  void Stop();
  bool stopped() const { return stopped_; }

  // The rest belongs to one thread, the only one that may use the RunState.
  // After an error the run is over, and the log must be read again.

  // Returns when a commit is due, or after `longest`.
  void AwaitCommit(Duration longest);
  // Writes and syncs all that is stored, then counts its results.
  absl::Status Commit();
  // Call it when the drivers have stopped. Seals the log if it is complete.
  absl::Status Close(std::chrono::microseconds played);
  std::vector<AgentNotice> TakeNotices();

 private:
  bool CanBegin() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  std::unique_ptr<Table> MakeTable(const Fixture& fixture)
      ABSL_LOCKS_EXCLUDED(mutex_);
  void Schedule(int counted);

  Folder& folder_;
  RunState& state_;
  MatchQueue queue_;
  std::vector<int> resumed_;  // The matches that were unfinished, in order.

  std::atomic<bool> stopped_ = false;
  Mutex mutex_;
  std::condition_variable_any changed_;
  std::map<int, std::unique_ptr<Table>> unfinished_ ABSL_GUARDED_BY(mutex_);
  std::deque<Fixture> upcoming_ ABSL_GUARDED_BY(mutex_);
  // Of those taken, how many have no result, and how many are not counted.
  int in_play_ ABSL_GUARDED_BY(mutex_) = 0;
  int uncounted_ ABSL_GUARDED_BY(mutex_) = 0;
  std::map<int, std::string> frames_ ABSL_GUARDED_BY(mutex_);  // By segment.
  size_t frames_size_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<MatchResult> results_ ABSL_GUARDED_BY(mutex_);
  std::vector<AgentNotice> notices_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
