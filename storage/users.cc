#include "storage/users.h"

namespace unoref::storage {
namespace {

api::User ReadUser(const Row& row) {
  api::User user;
  user.set_name(row.Text(row.Text(3).empty() ? 0 : 3));
  if (!row.Text(3).empty()) user.set_alias(row.Text(0));
  user.set_worker(row.Bool(1));
  user.set_revoked(row.Bool(2));
  return user;
}

}  // namespace

absl::Status LockUsers(Transaction& t) {
  return t.Run("SELECT pg_advisory_xact_lock(hashtext('unoref users'))", {});
}

absl::StatusOr<bool> AddUser(Transaction& t, const api::User& user,
                             absl::string_view token_hash) {
  return t.Any(R"sql(
      INSERT INTO users (name, worker, email, token_hash) VALUES ($1, $2, nullif($3, ''), $4)
      ON CONFLICT (name) DO UPDATE SET worker = $2, token_hash = $4, revoked = false
        WHERE users.revoked <> (users.token_hash = $4)
      RETURNING 1)sql",
               {PublicName(user), user.worker() ? 1 : 0,
                user.has_alias() ? user.name() : "", Blob{token_hash}});
}

absl::Status RevokeUser(Transaction& t, const std::string& name) {
  return t.Run("UPDATE users SET revoked = true WHERE name = $1", {name});
}

absl::StatusOr<std::optional<api::User>> FindUser(
    Transaction& t, absl::string_view token_hash) {
  ASSIGN_OR_RETURN(const Rows rows,
                   t.Query("SELECT name, worker, revoked, email FROM users "
                           "WHERE token_hash = $1",
                           {Blob{token_hash}}));
  return rows.empty() ? std::nullopt : std::optional(ReadUser(rows[0]));
}

absl::StatusOr<std::vector<api::User>> ListUsers(Transaction& t,
                                                 const std::string& after,
                                                 int limit) {
  return ReadEach(t.Query(R"sql(
      SELECT name, worker, revoked, email FROM users
      WHERE name > $1 AND name NOT LIKE '%/%' ORDER BY name LIMIT $2)sql",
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
