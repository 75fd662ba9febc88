#include "storage/ladder.h"

#include "absl/strings/str_split.h"

namespace unoref::storage {

namespace {

constexpr const char* kLatest = R"sql(
    WITH latest AS (
      SELECT (name || '@' || latest) COLLATE "default" FROM agents
      UNION SELECT (agent || '@' || version) COLLATE "default" FROM entries WHERE version > 0
      UNION SELECT unnest(baselines) FROM contests))sql";
constexpr const char* kIsCurrent = R"sql(
    ((version LIKE 'builtin:%' OR version IN (TABLE latest))
     AND (opponent LIKE 'builtin:%' OR opponent IN (TABLE latest))))sql";

Pairing ReadPairing(const Row& row) {
  return {row.Text(0), row.Text(1), row.Number(2), row.Number(3),
          row.Number(4)};
}

LadderTournament ReadLadderTournament(const Row& row) {
  return {row.Int(0),
          row.Bool(1),
          row.Real(2),
          absl::StrSplit(row.Text(3), ' ', absl::SkipEmpty()),
          absl::StrSplit(row.Text(4), ' ', absl::SkipEmpty()),
          row.Bool(5)};
}

}  // namespace

absl::Status AddToLadder(Transaction& t, const std::string& settings,
                         const Pairing& pairing) {
  return t.Run(R"sql(
      INSERT INTO ladder (settings, version, opponent, matches, wins, firsts)
      VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (settings, version, opponent) DO UPDATE
      SET matches = ladder.matches + $4, wins = ladder.wins + $5, firsts = ladder.firsts + $6)sql",
               {settings, pairing.version, pairing.opponent, pairing.matches,
                pairing.wins, pairing.firsts});
}

absl::StatusOr<std::vector<Pairing>> ReadLadder(Transaction& t,
                                                const std::string& settings) {
  return ReadEach(
      t.Query(absl::StrCat(kLatest,
                           " SELECT version, opponent, matches, wins, firsts "
                           "FROM ladder WHERE settings = $1 AND",
                           kIsCurrent),
              {settings}),
      ReadPairing);
}

absl::Status PruneLadder(Transaction& t) {
  RETURN_IF_ERROR(t.Run(
      absl::StrCat(
          kLatest,
          " DELETE FROM ladder_entries WHERE version NOT IN (TABLE latest)"),
      {}));
  return t.Run(
      absl::StrCat(kLatest, " DELETE FROM ladder WHERE NOT", kIsCurrent), {});
}

absl::Status CountEntered(Transaction& t, const std::string& settings,
                          const std::string& version, int matches) {
  return t.Run(R"sql(
      INSERT INTO ladder_entries VALUES ($1, $2, $3) ON CONFLICT (settings, version)
      DO UPDATE SET matches = ladder_entries.matches + $3)sql",
               {settings, version, matches});
}

absl::StatusOr<std::map<std::string, int64_t>> ReadEntered(
    Transaction& t, const std::string& settings) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query("SELECT version, matches FROM ladder_entries WHERE settings = $1",
              {settings}));
  std::map<std::string, int64_t> entered;
  for (const Row& row : rows) entered[row.Text(0)] = row.Number(1);
  return entered;
}

absl::StatusOr<std::vector<LadderTournament>> ListLadderTournaments(
    Transaction& t, const std::string& contest) {
  return ReadEach(t.Query(R"sql(
      SELECT id, state = 1, extract(epoch FROM clock() - created),
             (SELECT string_agg(agent, ' ') FROM entrants WHERE tournament = id),
             (SELECT string_agg(a.owner, ' ') FROM entrants JOIN agents a ON name = agent
              WHERE tournament = id),
             finished > 0 OR EXISTS (SELECT FROM tasks JOIN leases ON task = tasks.id
                                     WHERE tournament = tournaments.id)
      FROM tournaments WHERE contest = $1 AND origin = 2 AND id IN (
        SELECT tournament FROM tasks
        UNION (SELECT id FROM tournaments WHERE contest = $1 AND origin = 2
               ORDER BY id DESC LIMIT 1))
      ORDER BY id DESC)sql",
                          {contest}),
                  ReadLadderTournament);
}

}  // namespace unoref::storage
