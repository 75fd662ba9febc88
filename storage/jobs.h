// The pieces of a task, and the leases under which workers hold them.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "storage/records.h"
namespace unoref::storage {

inline constexpr int kLeaseSeconds = 10;

// Consecutive matches. A submission's one job has none.
struct Job {
  // The part from match `first` to `last`, which may be empty.
  Job Slice(int first, int last) const;
  int size() const { return last_match - first_match + 1; }

  int64_t id = 0;
  int first_match = 0;
  int last_match = 0;
  std::string seatings = {};  // The same number of bytes for each match.
};

// `lease` is 0 for a job that is free. An empty one is left out.
absl::Status AddJob(Transaction& t, int64_t task, const Job& job,
                    int64_t lease);
absl::Status RemoveJob(Transaction& t, const Job& job);
// With the leases on them. The task must be locked.
absl::Status RemoveJobs(Transaction& t, int64_t task);

// Locks the task's first free job that nobody else is claiming. It never waits.
absl::StatusOr<std::optional<Job>> ClaimJob(Transaction& t, int64_t task);

// Those of a lease that have any of these matches, in order.
absl::StatusOr<std::vector<Job>> HeldJobs(Transaction& t, int64_t lease,
                                          int first, int last);

// Returns its token, which is higher than any before.
absl::StatusOr<int64_t> AddLease(Transaction& t, int64_t task);

// The lease's task, or nothing if it has ended.
absl::StatusOr<std::optional<int64_t>> FindLease(Transaction& t, int64_t lease);

struct Renewal {
  int64_t since_last_micros;
  // The part of that which no other lease of the task has counted.
  int64_t uncounted_micros;
};

// For these two, the task must be locked. This gives nothing if the lease has
// ended.
absl::StatusOr<std::optional<Renewal>> RenewLease(Transaction& t, int64_t lease,
                                                  bool playing);
// Frees its jobs, and returns whether it had any.
absl::StatusOr<bool> EndLease(Transaction& t, int64_t lease);

// Whether a worker has built all of a tournament's agents, and still has its
// lease.
absl::StatusOr<bool> IsBeingPlayed(Transaction& t, int64_t task);

// Those that have had no report for kLeaseSeconds. With a task other than 0,
// only its own.
struct Lapsed {
  int64_t lease;
  int64_t task;
};
absl::StatusOr<std::vector<Lapsed>> ListLapsed(Transaction& t, int64_t task);

}  // namespace unoref::storage
