#include "storage/ladder.h"

#include "storage/records.h"

namespace unoref::storage {
namespace {

Pairing ReadPairing(const Row& row) {
  return {row.Text(0), row.Text(1), row.Number(2), row.Number(3)};
}

}  // namespace

absl::Status AddToLadder(Transaction& t, const Pairing& pairing) {
  return t.Run(
      R"sql(
      INSERT INTO ladder VALUES ($1, $2, $3, $4) ON CONFLICT (version, opponent)
      DO UPDATE SET matches = ladder.matches + $3, wins = ladder.wins + $4)sql",
      {pairing.version, pairing.opponent, pairing.matches, pairing.wins});
}

absl::StatusOr<std::vector<Pairing>> ReadLadder(Transaction& t) {
  return ReadEach(t.Query(R"sql(
      WITH latest AS (SELECT (name || '@' || latest) COLLATE "default" FROM agents)
      SELECT version, opponent, matches, wins FROM ladder
      WHERE (version LIKE 'builtin:%' OR version IN (TABLE latest))
        AND (opponent LIKE 'builtin:%' OR opponent IN (TABLE latest)))sql",
                          {}),
                  ReadPairing);
}

}  // namespace unoref::storage
