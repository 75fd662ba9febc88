// The work that is waiting or under way: running tournaments, and submissions
// that are yet to be judged.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/records.h"
namespace unoref::storage {

// Times are in seconds on the database's clock.
struct Task {
  // How a lease's id and a worker's `avoid` name it.
  std::string key() const {
    return tournament.empty() ? "s" + submission : tournament;
  }
  // Whose share it is played from.
  std::string account() const { return ladder ? "" : owner; }

  int64_t id = 0;
  std::string tournament;  // It has just one of these two.
  std::string submission;
  std::string owner;
  bool ladder = false;
  bool has_free_job = false;
  bool leased = false;
  int failures = 0;
  std::string trouble;
  double not_before = 0;
  double used = 0;  // By its account, at the next time.
  double used_at = 0;
  double now = 0;

  // Of a submission.
  std::string name;
  std::string runtime;

  // Of a tournament. The table's comments explain these.
  int size = 0;
  int finished = 0;
  int scheduled = 0;
  int reported = 0;
  bool cancelled = false;
  std::string damage;
  std::vector<int> retired;
  std::vector<std::string> notices;
  int failed_builds = 0;
  std::string contest = {};
};

absl::Status AddTask(Transaction& t, const std::string& tournament,
                     const std::vector<std::string>& notices = {});

// The oldest first, and without their notices.
absl::StatusOr<std::vector<Task>> ListTasks(Transaction& t);

// Nothing once the task is over.
absl::StatusOr<std::optional<Task>> FindTask(Transaction& t,
                                             const std::string& tournament);
// The same. Until the transaction ends, no other can change it or its leases.
absl::StatusOr<std::optional<Task>> LockTask(Transaction& t, int64_t id);

// Stores those of its fields that are a task's own. It must be locked.
absl::Status UpdateTask(Transaction& t, const Task& task);

// With its leases and jobs.
absl::Status RemoveTask(Transaction& t, int64_t id);

// What was used before counts half as much after each `half_life` seconds.
absl::Status ChargeShare(Transaction& t, const std::string& account,
                         int64_t micros, int half_life);

}  // namespace unoref::storage
