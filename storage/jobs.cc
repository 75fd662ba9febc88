#include "storage/jobs.h"

#include <algorithm>

namespace unoref::storage {

namespace {

Job ReadJob(const Row& row) {
  return {row.Number(0), row.Int(1), row.Int(2), row.Text(3)};
}

}  // namespace

Job Job::Slice(int first, int last) const {
  first = std::max(first, first_match);
  last = std::min(last, last_match);
  if (first > last) return {.first_match = first, .last_match = first - 1};
  const size_t each = seatings.size() / size();
  return {
      0, first, last,
      seatings.substr((first - first_match) * each, (last - first + 1) * each)};
}

absl::Status AddJob(Transaction& t, int64_t task, const Job& job,
                    int64_t lease) {
  if (job.size() <= 0) return absl::OkStatus();
  return t.Run(
      R"sql(
      INSERT INTO jobs (task, lease, first_match, last_match, seatings)
      VALUES ($1, nullif($2::bigint, 0), $3, $4, $5))sql",
      {task, lease, job.first_match, job.last_match, Blob{job.seatings}});
}

absl::Status RemoveJob(Transaction& t, const Job& job) {
  return t.Run("DELETE FROM jobs WHERE id = $1", {job.id});
}

absl::Status RemoveJobs(Transaction& t, int64_t task) {
  // This waits for any claim that is under way, and keeps out the next.
  RETURN_IF_ERROR(t.Run("SELECT FROM tasks WHERE id = $1 FOR UPDATE", {task}));
  RETURN_IF_ERROR(t.Run("DELETE FROM jobs WHERE task = $1", {task}));
  return t.Run("DELETE FROM leases WHERE task = $1", {task});
}

absl::StatusOr<std::optional<Job>> ClaimJob(Transaction& t, int64_t task) {
  ASSIGN_OR_RETURN(
      const bool open,
      t.Any("SELECT FROM tasks WHERE id = $1 FOR KEY SHARE SKIP LOCKED",
            {task}));
  if (!open) return std::nullopt;
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      SELECT id, first_match, last_match, seatings FROM jobs WHERE task = $1 AND lease IS NULL
      ORDER BY first_match LIMIT 1 FOR UPDATE SKIP LOCKED)sql",
                                            {task}));
  return rows.empty() ? std::nullopt : std::optional(ReadJob(rows[0]));
}

absl::StatusOr<std::vector<Job>> HeldJobs(Transaction& t, int64_t lease,
                                          int first, int last) {
  return ReadEach(t.Query(R"sql(
      SELECT id, first_match, last_match, seatings FROM jobs
      WHERE lease = $1 AND last_match >= $2 AND first_match <= $3 ORDER BY first_match)sql",
                          {lease, first, last}),
                  ReadJob);
}

absl::StatusOr<int64_t> AddLease(Transaction& t, int64_t task) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query("INSERT INTO leases (task) VALUES ($1) RETURNING token", {task}));
  return rows[0].Number(0);
}

absl::StatusOr<std::optional<int64_t>> FindLease(Transaction& t,
                                                 int64_t lease) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query("SELECT task FROM leases WHERE token = $1", {lease}));
  return rows.empty() ? std::nullopt : std::optional(rows[0].Number(0));
}

absl::StatusOr<std::optional<Renewal>> RenewLease(Transaction& t, int64_t lease,
                                                  bool playing) {
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      WITH before AS (
        SELECT task, renewed, greatest(renewed, counted_until) AS counted
        FROM leases JOIN tasks ON id = task WHERE token = $1),
      lease AS (UPDATE leases SET renewed = clock(), playing = playing OR $2 WHERE token = $1),
      task AS (
        UPDATE tasks SET counted_until = greatest(counted, clock()) FROM before WHERE id = task)
      SELECT greatest(extract(epoch FROM clock() - renewed) * 1e6, 0)::bigint,
             greatest(extract(epoch FROM clock() - counted) * 1e6, 0)::bigint
      FROM before)sql",
                                            {lease, playing ? 1 : 0}));
  if (rows.empty()) return std::nullopt;
  return Renewal{rows[0].Number(0), rows[0].Number(1)};
}

absl::StatusOr<bool> EndLease(Transaction& t, int64_t lease) {
  ASSIGN_OR_RETURN(const bool had_jobs,
                   t.Any("SELECT FROM jobs WHERE lease = $1 LIMIT 1", {lease}));
  RETURN_IF_ERROR(t.Run("DELETE FROM leases WHERE token = $1", {lease}));
  return had_jobs;
}

absl::StatusOr<bool> IsBeingPlayed(Transaction& t, int64_t task) {
  return t.Any("SELECT FROM leases WHERE task = $1 AND playing LIMIT 1",
               {task});
}

absl::StatusOr<std::vector<Lapsed>> ListLapsed(Transaction& t, int64_t task) {
  return ReadEach(
      t.Query(R"sql(
      SELECT token, task FROM leases
      WHERE renewed < clock() - make_interval(secs => $2) AND $1::bigint IN (0, task))sql",
              {task, kLeaseSeconds}),
      +[](const Row& row) { return Lapsed{row.Number(0), row.Number(1)}; });
}

}  // namespace unoref::storage
