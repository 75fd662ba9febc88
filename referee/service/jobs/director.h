#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "referee/play/tournament/run.h"
#include "referee/service/jobs/job_board.h"
namespace unoref {

// Follows every running tournament: it counts the results that arrive, adds the
// jobs that they allow, keeps the report fresh, and ends the tournament.
//
// Every server has one, and they all do the same work. Each change is made only
// if no other has made it, so none is in charge and any may die. What it keeps
// in memory, it reads again from the arrivals.
class Director {
 public:
  // `run` is to do a piece of work, at once or on another thread. All must be
  // done before this is destroyed.
  Director(JobBoard& board, std::function<void(std::function<void()>)> run)
      : board_(board), run_(std::move(run)) {}

  // Has each tournament brought up to date, unless that is under way. For one
  // thread.
  void Follow(const std::vector<storage::Task>& tasks);

 private:
  // While it is busy, only its own piece of work uses the rest.
  struct Following {
    std::atomic<bool> busy = false;
    std::optional<RunState> state;
    int finished = 0;
    // On the database's clock.
    double report_due = 0;
    double retry_at = 0;
  };

  absl::Status Step(const storage::Task& task, Following& following);
  absl::Status CountArrivals(const storage::Task& task, Following& following);
  absl::Status AddJobs(const storage::Task& task, const Tournament& tournament);
  absl::Status StoreReport(const storage::Task& task, Following& following);
  absl::Status End(const storage::Task& task, std::optional<RunState> state);
  absl::Status NoteDamage(const storage::Task& task,
                          const absl::Status& damage);

  JobBoard& board_;
  const std::function<void(std::function<void()>)> run_;
  std::map<int64_t, std::shared_ptr<Following>> followed_;  // By task.
};

}  // namespace unoref
