#include "storage/outputs.h"

#include <algorithm>

#include "referee/platform/text/display.h"
#include "storage/tournaments.h"

namespace unoref::storage {

absl::Status SetOutput(Transaction& t, const std::string& name, int version,
                       const std::string& tournament,
                       absl::string_view output) {
  ASSIGN_OR_RETURN(const Rows added,
                   t.Query(R"sql(
      INSERT INTO outputs
      SELECT agent, version, id, CASE WHEN origin = 2 THEN 0 WHEN origin > 3 THEN 4
                  WHEN t.owner = 'admin' THEN 3
                                      WHEN t.owner = a.owner THEN 2 ELSE 1 END, $4
      FROM versions JOIN agents a ON name = agent, tournaments t
      WHERE agent = $1 AND version = $2 AND id = $3
      ON CONFLICT (agent, version, tournament) DO UPDATE SET output = $4
      RETURNING kind)sql",
                           {name, version, tournament, Blob{output}}));
  if (added.empty() || added[0].Int(0) == 4) return absl::OkStatus();
  const int kind = added[0].Int(0);
  return t.Run(R"sql(
      DELETE FROM outputs WHERE (agent, version, tournament) IN (
        SELECT agent, version, tournament FROM outputs WHERE agent = $1 AND kind = $2
          AND tournament < (SELECT DISTINCT tournament FROM outputs WHERE agent = $1 AND kind = $2
                            ORDER BY tournament DESC OFFSET $3 LIMIT 1)
        FOR UPDATE SKIP LOCKED))sql",
               {name, kind, (kind < 2 ? 10 : 25) - 1});
}

absl::StatusOr<api::GetLogsResponse> ReadLogs(Transaction& t,
                                              const Version& version,
                                              const std::string& tournament,
                                              bool hidden_too) {
  const api::Version& about = version.about;
  ASSIGN_OR_RETURN(
      const auto kept,
      ReadEach(t.Query(R"sql(
      SELECT tournament FROM outputs JOIN tournaments ON id = tournament
      WHERE agent = $1 AND version = $2 AND ($3 OR NOT hidden)
      ORDER BY tournament DESC)sql",
                       {about.name(), about.version(), hidden_too ? 1 : 0}),
               FirstText));
  if (!tournament.empty() && std::ranges::count(kept, tournament) == 0) {
    return absl::NotFoundError(
        absl::StrCat("there is no output of ", version.spec(),
                     " from tournament ", Quoted(tournament),
                     kept.empty() ? "" : "; there is from " + FirstFew(kept)));
  }
  api::GetLogsResponse logs;
  logs.set_agent(version.spec());
  logs.set_tournament(tournament.empty() && !kept.empty() ? kept[0]
                                                          : tournament);
  ASSIGN_OR_RETURN(const Row row,
                   OnlyRow(t.Query(R"sql(
      SELECT build_output, coalesce(output, run_output) FROM versions v
      LEFT JOIN outputs o ON (o.agent, o.version, tournament) = (v.agent, v.version, $3)
      WHERE v.agent = $1 AND v.version = $2)sql",
                                   {about.name(), about.version(),
                                    IdNumber(logs.tournament())}),
                           "agent " + version.spec()));
  logs.set_build_output(PrintableLines(row.Text(0)));
  logs.set_run_output(PrintableLines(row.Text(1)));
  ASSIGN_OR_RETURN(const auto tournaments, FindTournaments(t, kept));
  logs.mutable_tournaments()->Add(tournaments.begin(), tournaments.end());
  return logs;
}

}  // namespace unoref::storage
