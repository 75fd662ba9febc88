#include "storage/tasks.h"

#include "absl/strings/str_split.h"

namespace unoref::storage {

namespace {

std::string SelectTasks(absl::string_view notices, absl::string_view rest) {
  return absl::StrCat(R"sql(
      SELECT tasks.id, tournament, submission, coalesce(t.owner, s.owner), origin = 2,
             EXISTS (SELECT FROM jobs WHERE task = tasks.id AND lease IS NULL),
             EXISTS (SELECT FROM leases WHERE task = tasks.id),
             failures, trouble, extract(epoch FROM not_before),
             coalesce(used, 0), extract(epoch FROM coalesce(at, clock())),
             extract(epoch FROM clock()), name, runtime,
             coalesce(size, 0), coalesce(finished, 0), scheduled, reported, cancelled, damage,
             array_to_string(retired, ' '), )sql",
                      notices, R"sql(, failed_builds, t.contest
      FROM tasks
      LEFT JOIN tournaments t ON t.id = tournament
      LEFT JOIN submissions s ON s.id = submission
      LEFT JOIN shares
        ON shares.owner = CASE WHEN origin = 2 THEN '' ELSE coalesce(t.owner, s.owner) END
      )sql",
                      rest);
}

Task ReadTask(const Row& row) {
  return {row.Number(0),
          row.Text(1),
          row.Text(2),
          row.Text(3),
          row.Bool(4),
          row.Bool(5),
          row.Bool(6),
          row.Int(7),
          row.Text(8),
          row.Real(9),
          row.Real(10),
          row.Real(11),
          row.Real(12),
          row.Text(13),
          row.Text(14),
          row.Int(15),
          row.Int(16),
          row.Int(17),
          row.Int(18),
          row.Bool(19),
          row.Text(20),
          ReadInts(row.Text(21)),
          absl::StrSplit(row.Text(22), '\n', absl::SkipEmpty()),
          row.Int(23),
          row.Text(24)};
}

absl::StatusOr<std::optional<Task>> OneTask(Transaction& t,
                                            const char* condition,
                                            int64_t value) {
  ASSIGN_OR_RETURN(const Rows rows,
                   t.Query(SelectTasks("notices", condition), {value}));
  return rows.empty() ? std::nullopt : std::optional(ReadTask(rows[0]));
}

}  // namespace

absl::Status AddTask(Transaction& t, const std::string& tournament,
                     const std::vector<std::string>& notices) {
  return t.Run("INSERT INTO tasks (tournament, notices) VALUES ($1, $2)",
               {tournament, absl::StrJoin(notices, "\n")});
}

absl::StatusOr<std::vector<Task>> ListTasks(Transaction& t) {
  return ReadEach(t.Query(SelectTasks("''", "ORDER BY tasks.id"), {}),
                  ReadTask);
}

absl::StatusOr<std::optional<Task>> FindTask(Transaction& t,
                                             const std::string& tournament) {
  return OneTask(t, "WHERE tournament = $1", IdNumber(tournament));
}

absl::StatusOr<std::optional<Task>> LockTask(Transaction& t, int64_t id) {
  // Apart, so that the second sees what was committed during the wait.
  RETURN_IF_ERROR(
      t.Run("SELECT FROM tasks WHERE id = $1 FOR NO KEY UPDATE", {id}));
  return OneTask(t, "WHERE tasks.id = $1", id);
}

absl::Status UpdateTask(Transaction& t, const Task& task) {
  return t.Run(R"sql(
      UPDATE tasks SET failures = $2, trouble = $3, not_before = to_timestamp($4::bigint / 1e3),
        scheduled = $5, reported = $6, cancelled = $7, damage = $8, retired = $9, notices = $10,
        failed_builds = $11
      WHERE id = $1)sql",
               {task.id, task.failures, task.trouble,
                static_cast<int64_t>(task.not_before * 1e3), task.scheduled,
                task.reported, task.cancelled ? 1 : 0, task.damage,
                ArrayOf(task.retired), absl::StrJoin(task.notices, "\n"),
                task.failed_builds});
}

absl::Status RemoveTask(Transaction& t, int64_t id) {
  return t.Run("DELETE FROM tasks WHERE id = $1", {id});
}

absl::Status ChargeShare(Transaction& t, const std::string& account,
                         int64_t micros, int half_life) {
  return t.Run(R"sql(
      INSERT INTO shares VALUES ($1, $2::bigint / 1e6, clock())
      ON CONFLICT (owner) DO UPDATE SET at = clock(), used = excluded.used +
        shares.used * 0.5 ^ least(extract(epoch FROM clock() - shares.at)::float8 / $3, 50)
          * (shares.used > 1e-9)::integer)sql",
               {account, micros, half_life});
}

}  // namespace unoref::storage
