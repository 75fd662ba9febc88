#include "storage/users.h"

namespace unoref::storage {
namespace {

api::User ReadUser(const Row& row) {
  api::User user;
  user.set_name(row.Text(0));
  user.set_worker(row.Bool(1));
  user.set_revoked(row.Bool(2));
  return user;
}

}  // namespace

absl::StatusOr<bool> AddUser(Transaction& t, const api::User& user,
                             absl::string_view token_hash) {
  return t.Any(R"sql(
      INSERT INTO users (name, worker, token_hash) VALUES ($1, $2, $3)
      ON CONFLICT (name) DO UPDATE SET worker = $2, token_hash = $3, revoked = false
        WHERE users.revoked <> (users.token_hash = $3)
      RETURNING 1)sql",
               {user.name(), user.worker() ? 1 : 0, Blob{token_hash}});
}

absl::StatusOr<bool> RevokeUser(Transaction& t, const std::string& name) {
  return t.Any("UPDATE users SET revoked = true WHERE name = $1 RETURNING 1",
               {name});
}

absl::StatusOr<std::optional<api::User>> FindUser(
    Transaction& t, absl::string_view token_hash) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query("SELECT name, worker, revoked FROM users WHERE token_hash = $1",
              {Blob{token_hash}}));
  return rows.empty() ? std::nullopt : std::optional(ReadUser(rows[0]));
}

absl::StatusOr<std::vector<api::User>> ListUsers(Transaction& t,
                                                 const std::string& after,
                                                 int limit) {
  return ReadEach(t.Query("SELECT name, worker, revoked FROM users WHERE name "
                          "> $1 ORDER BY name LIMIT $2",
                          {after, limit}),
                  ReadUser);
}

absl::StatusOr<Usage> LockUsage(Transaction& t, const std::string& name) {
  RETURN_IF_ERROR(
      t.Run("SELECT FROM users WHERE name = $1 FOR NO KEY UPDATE", {name}));
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      SELECT coalesce(sum(bytes), 0) + (
               SELECT coalesce(sum(length(upload)), 0) FROM submissions
               WHERE owner = $1 AND state = 1) + (
               SELECT coalesce(sum(length(upload)), 0)
               FROM versions JOIN agents ON name = agent WHERE owner = $1),
             coalesce(sum(size - finished) FILTER (WHERE state = 1), 0),
             count(*) FILTER (WHERE state = 1)
      FROM tournaments WHERE owner = $1)sql",
                                            {name}));
  return Usage{rows[0].Number(0), rows[0].Number(1), rows[0].Number(2)};
}

absl::StatusOr<bool> CountUpload(Transaction& t, const std::string& name,
                                 int most) {
  RETURN_IF_ERROR(
      t.Run("SELECT FROM users WHERE name = $1 FOR NO KEY UPDATE", {name}));
  RETURN_IF_ERROR(
      t.Run("DELETE FROM uploads WHERE owner = $1 AND at < clock() - interval "
            "'1 hour'",
            {name}));
  return t.Any(R"sql(
      INSERT INTO uploads SELECT $1
      WHERE (SELECT count(*) FROM uploads WHERE owner = $1) < $2 RETURNING 1)sql",
               {name, most});
}

}  // namespace unoref::storage
