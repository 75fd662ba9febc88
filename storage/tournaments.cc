#include "storage/tournaments.h"

#include "absl/strings/numbers.h"
#include "referee/platform/text/display.h"

namespace unoref::storage {
namespace {

std::string Columns() {
  return absl::StrCat("id, title, owner, ", TimeText("created"),
                      ", state, origin, size, finished");
}

std::string Select(absl::string_view rest) {
  return absl::StrCat("SELECT ", Columns(), " FROM tournaments ", rest);
}

api::Tournament ReadTournament(const Row& row) {
  api::Tournament tournament;
  tournament.set_id(row.Text(0));
  tournament.set_title(row.Text(1));
  tournament.set_owner(row.Text(2));
  tournament.set_created(row.Text(3));
  tournament.set_state(static_cast<api::Tournament::State>(row.Number(4)));
  tournament.set_origin(static_cast<api::Tournament::Origin>(row.Number(5)));
  tournament.set_size(row.Number(6));
  tournament.set_finished(row.Number(7));
  return tournament;
}

absl::StatusOr<Row> ReadColumns(Transaction& t, const std::string& id,
                                const std::string& columns) {
  int number = 0;
  if (!absl::SimpleAtoi(id, &number) || absl::StrCat(number) != id) number = 0;
  return OnlyRow(
      t.Query("SELECT " + columns + " FROM tournaments WHERE id = $1",
              {number}),
      "tournament " + Quoted(id) + " on this server; see unoref list");
}

}  // namespace

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament) {
  const api::Tournament& about = tournament.about;
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query(R"sql(
      INSERT INTO tournaments (owner, title, origin, size, request_id, run_file, bytes)
      VALUES ($1, $2, $3, $4, $5, $6, length($6::bytea)) RETURNING )sql" +
                  Columns(),
              {about.owner(), about.title(), about.origin(), about.size(),
               Blob{tournament.request_id}, Blob{tournament.run_file}}));
  for (const std::string& agent : tournament.entrants) {
    RETURN_IF_ERROR(
        t.Run("INSERT INTO entrants VALUES ($1, $2) ON CONFLICT DO NOTHING",
              {agent, rows[0].Text(0)}));
  }
  return ReadTournament(rows[0]);
}

absl::StatusOr<bool> EndTournament(Transaction& t, const api::Tournament& about,
                                   const std::string& run_file,
                                   const report::v1::Report& report) {
  ASSIGN_OR_RETURN(const Rows rows,
                   t.Query(R"sql(
      UPDATE tournaments SET state = $2, run_file = $3, report = $4,
                             bytes = bytes + length($4::bytea)
      WHERE id = $1 AND state = 1 RETURNING 1)sql",
                           {about.id(), about.state(), Blob{run_file},
                            Blob{report.SerializeAsString()}}));
  return !rows.empty();
}

absl::Status ReplaceReport(Transaction& t, const std::string& id,
                           const report::v1::Report& report) {
  return t.Run("UPDATE tournaments SET report = $2 WHERE id = $1",
               {id, Blob{report.SerializeAsString()}});
}

absl::StatusOr<api::Tournament> FindTournament(Transaction& t,
                                               const std::string& id) {
  ASSIGN_OR_RETURN(const Row row, ReadColumns(t, id, Columns()));
  return ReadTournament(row);
}

absl::StatusOr<api::Tournament> FindRequest(Transaction& t,
                                            const std::string& owner,
                                            const std::string& request_id) {
  ASSIGN_OR_RETURN(
      const Row row,
      OnlyRow(t.Query(Select("WHERE owner = $1 AND request_id = $2"),
                      {owner, Blob{request_id}}),
              "such request"));
  return ReadTournament(row);
}

absl::StatusOr<std::string> ReadRunFile(Transaction& t, const std::string& id) {
  ASSIGN_OR_RETURN(const Row row, ReadColumns(t, id, "run_file"));
  return row.Text(0);
}

absl::StatusOr<std::chrono::microseconds> ReadPlayed(Transaction& t,
                                                     const std::string& id) {
  ASSIGN_OR_RETURN(const Row row, ReadColumns(t, id, "played_micros"));
  return std::chrono::microseconds(row.Number(0));
}

absl::StatusOr<std::optional<report::v1::Report>> ReadReport(
    Transaction& t, const std::string& id) {
  ASSIGN_OR_RETURN(const Row row, ReadColumns(t, id, "state = 1, report"));
  if (row.Bool(0)) return std::nullopt;
  report::v1::Report report;
  if (report.ParseFromString(row.Text(1))) return report;
  return absl::DataLossError("the summary of tournament " + id + " is damaged");
}

absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, bool ladder, int before,
    int limit) {
  const std::string page =
      absl::StrCat("origin ", ladder ? "=" : "<>",
                   " 2 AND id < $1 ORDER BY id DESC LIMIT $2");
  return ReadEach(
      agent.empty()
          ? t.Query(Select("WHERE " + page), {before, limit})
          : t.Query(
                Select(
                    "JOIN entrants ON tournament = id WHERE agent = $3 AND " +
                    page),
                {before, limit, agent}),
      ReadTournament);
}

absl::StatusOr<std::vector<api::Tournament>> ListRunning(Transaction& t) {
  return ReadEach(t.Query(Select("WHERE state = 1 ORDER BY id"), {}),
                  ReadTournament);
}

}  // namespace unoref::storage
