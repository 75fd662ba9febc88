#include "storage/deletion.h"

#include "referee/platform/text/display.h"

namespace unoref::storage {

namespace {

absl::StatusOr<std::vector<Deletable>> Inspect(Transaction& t,
                                               const char* condition,
                                               const std::string& value) {
  return ReadEach(
      t.Query(absl::StrCat(R"sql(
      SELECT id, state = 1, origin = 2,
             EXISTS (SELECT FROM entrants JOIN agents a ON name = agent
                     WHERE tournament = id AND a.owner IS DISTINCT FROM t.owner), bytes
      FROM tournaments t WHERE )sql",
                           condition, " ORDER BY id"),
              {value}),
      +[](const Row& row) {
        return Deletable{row.Text(0), row.Bool(1), row.Bool(2), row.Bool(3),
                         row.Number(4)};
      });
}

}  // namespace

absl::StatusOr<Deletable> InspectTournament(Transaction& t,
                                            const std::string& id) {
  ASSIGN_OR_RETURN(const auto found, Inspect(t, "id = $1", id));
  if (found.empty()) return absl::NotFoundError("there is no tournament " + id);
  return found[0];
}

absl::StatusOr<std::vector<Deletable>> InspectTournamentsOf(
    Transaction& t, const std::string& user) {
  RETURN_IF_ERROR(
      OnlyRow(
          t.Query("SELECT name FROM users WHERE name = $1 FOR UPDATE", {user}),
          "user " + Quoted(user) + "; see unoref user list")
          .status());
  return Inspect(t, "owner = $1", user);
}

absl::StatusOr<std::vector<Deletable>> InspectRunningWith(
    Transaction& t, const std::string& agent) {
  return Inspect(
      t,
      "state = 1 AND id IN (SELECT tournament FROM entrants WHERE agent = $1)",
      agent);
}

absl::StatusOr<std::vector<Deletable>> InspectTournamentsIn(
    Transaction& t, const std::string& contest) {
  return Inspect(t, "contest = $1", contest);
}

absl::StatusOr<std::string> FindContestNeeding(Transaction& t,
                                               const std::string& name,
                                               int version) {
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      SELECT contest FROM entries WHERE agent = $1 AND $2 = ANY (played || version)
      UNION ALL SELECT name FROM contests WHERE $1 || '@' || $2 = ANY (baselines))sql",
                                            {name, version}));
  return rows.empty() ? "" : rows[0].Text(0);
}

absl::Status DeleteContest(Transaction& t, const std::string& contest) {
  for (const char* sql :
       {"DELETE FROM teams WHERE contest = $1",
        "DELETE FROM contests WHERE name = $1",
        "DELETE FROM ladder WHERE starts_with(settings, $1 || ': ')"}) {
    RETURN_IF_ERROR(t.Run(sql, {contest}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ListVersionsOf(
    Transaction& t, const std::string& user) {
  return ReadEach(t.Query(R"sql(
      SELECT name || '@' || version FROM versions JOIN agents ON name = agent
      WHERE owner = $1 ORDER BY name, version)sql",
                          {user}),
                  FirstText);
}

absl::Status DeleteTournament(Transaction& t, const std::string& id) {
  for (const char* table : {"tasks", "chunks", "entrants"}) {
    RETURN_IF_ERROR(t.Run(
        absl::StrCat("DELETE FROM ", table, " WHERE tournament = $1"), {id}));
  }
  return t.Run("DELETE FROM tournaments WHERE id = $1", {id});
}

absl::StatusOr<int64_t> DeleteVersion(Transaction& t, const std::string& name,
                                      int version) {
  ASSIGN_OR_RETURN(const Row gone,
                   OnlyRow(t.Query(R"sql(
      WITH submission AS (DELETE FROM submissions WHERE name = $1 AND version = $2),
      agent AS (
        UPDATE agents SET latest = (SELECT coalesce(max(version), 0) FROM versions
                                    WHERE agent = $1 AND version <> $2) WHERE name = $1)
      DELETE FROM versions WHERE agent = $1 AND version = $2 RETURNING length(upload))sql",
                                   {name, version}),
                           absl::StrCat("agent ", name, "@", version)));
  return gone.Number(0);
}

absl::Status DeleteUser(Transaction& t, const std::string& name) {
  for (const char* sql :
       {"DELETE FROM entrants USING agents WHERE name = agent AND owner = $1",
        "UPDATE agents SET owner = NULL WHERE owner = $1",
        "UPDATE tournaments SET owner = NULL WHERE owner = $1",
        "DELETE FROM shares WHERE owner = $1",
        "DELETE FROM users WHERE name = $1"}) {
    RETURN_IF_ERROR(t.Run(sql, {name}));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ListExpired(Transaction& t,
                                                     int ladder_days) {
  return ReadEach(t.Query(R"sql(
      SELECT id FROM tournaments WHERE state = 0 AND created < clock() - interval '1 day'
      UNION ALL
      SELECT id FROM tournaments WHERE $1 > 0 AND origin = 2 AND state > 1
        AND created < clock() - make_interval(days => $1)
      LIMIT 100)sql",
                          {ladder_days}),
                  FirstText);
}

}  // namespace unoref::storage
