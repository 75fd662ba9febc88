#include "storage/tournaments.h"

#include "referee/platform/text/display.h"

namespace unoref::storage {
namespace {

std::string Columns() {
  return absl::StrCat("id, title, owner, ", TimeText("created"),
                      ", state, origin, size, finished, contest, hidden");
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
  tournament.set_contest(row.Text(8));
  tournament.set_hidden(row.Bool(9));
  return tournament;
}

absl::StatusOr<Row> ReadColumns(Transaction& t, const std::string& id,
                                const std::string& columns) {
  return OnlyRow(
      t.Query(
          "SELECT " + columns + " FROM tournaments WHERE id = $1 AND state > 0",
          {IdNumber(id)}),
      "tournament " + Quoted(id) + " on this server; see unoref list");
}

}  // namespace

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament) {
  const api::Tournament& about = tournament.about;
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query(R"sql(
      INSERT INTO tournaments (owner, title, origin, size, state, contest, hidden, commitment,
                               request_id, run_file, bytes)
      VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, length($10::bytea)) RETURNING )sql" +
                  Columns(),
              {about.owner(), about.title(), about.origin(), about.size(),
               about.state(), about.contest(), about.hidden() ? 1 : 0,
               tournament.commitment, Blob{tournament.request_id},
               Blob{tournament.run_file}}));
  for (const std::string& agent : tournament.entrants) {
    RETURN_IF_ERROR(t.Run(
        "INSERT INTO entrants VALUES ($1, $2, $3 = 2) ON CONFLICT DO NOTHING",
        {agent, rows[0].Text(0), about.origin()}));
  }
  return ReadTournament(rows[0]);
}

absl::Status EndTournament(Transaction& t, const std::string& id,
                           api::Tournament::State state,
                           const std::string& run_file,
                           const report::v1::Report& report) {
  return t.Run(R"sql(
      UPDATE tournaments SET state = $2, run_file = $3, report = $4,
                             bytes = bytes + length($4::bytea)
      WHERE id = $1)sql",
               {id, state, Blob{run_file}, Blob{report.SerializeAsString()}});
}

absl::Status SetRequestId(Transaction& t, const std::string& id,
                          const std::string& request_id) {
  return t.Run("UPDATE tournaments SET request_id = $2 WHERE id = $1",
               {id, Blob{request_id}});
}

absl::Status AddPlayed(Transaction& t, const std::string& id, int64_t micros) {
  return t.Run(
      "UPDATE tournaments SET played_micros = played_micros + $2 WHERE id = $1",
      {id, micros});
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
      OnlyRow(
          t.Query(Select("WHERE owner = $1 AND request_id = $2 AND state > 0"),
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
  ASSIGN_OR_RETURN(const Row row, ReadColumns(t, id, "report IS NULL, report"));
  if (row.Bool(0)) return std::nullopt;
  report::v1::Report report;
  if (report.ParseFromString(row.Text(1))) return report;
  return absl::DataLossError("the summary of tournament " + id + " is damaged");
}

absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, bool ladder, int before,
    int limit) {
  if (agent.empty()) {
    return ReadEach(
        t.Query(Select(absl::StrCat(
                    "WHERE origin ", ladder ? "=" : "<>",
                    " 2 AND state > 0 AND id < $1 ORDER BY id DESC LIMIT $2")),
                {before, limit}),
        ReadTournament);
  }
  return ReadEach(
      t.Query(
          Select(absl::StrCat(
              "JOIN entrants ON tournament = id WHERE agent = $3 AND ",
              ladder ? "" : "NOT ",
              "ladder AND tournament < $1 ORDER BY tournament DESC LIMIT $2")),
          {before, limit, agent}),
      ReadTournament);
}

absl::StatusOr<std::vector<api::Tournament>> ListFinals(
    Transaction& t, const std::string& contest) {
  return ReadEach(t.Query(Select(R"sql(
      WHERE contest = $1 AND origin IN (4, 5) AND state < 3 AND id >= (
        SELECT CASE WHEN state < 3 THEN id END FROM tournaments
        WHERE contest = $1 AND origin = 4 ORDER BY id DESC LIMIT 1)
      ORDER BY id)sql"),
                          {contest}),
                  ReadTournament);
}

absl::StatusOr<std::string> FindCommitment(Transaction& t,
                                           const std::string& commitment) {
  ASSIGN_OR_RETURN(const Rows rows,
                   t.Query("SELECT min(id) FROM tournaments WHERE commitment = "
                           "$1 AND origin <> 2 AND state > 0",
                           {commitment}));
  return rows[0].Text(0);
}

absl::StatusOr<std::vector<api::Tournament>> FindTournaments(
    Transaction& t, const std::vector<std::string>& ids) {
  return ReadEach(
      t.Query(Select("WHERE id = ANY ($1) ORDER BY id DESC"), {ArrayOf(ids)}),
      ReadTournament);
}

}  // namespace unoref::storage
