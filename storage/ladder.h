// The ladder's tallies. Each `settings` names its rules and seats, and has its
// own.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/records.h"
namespace unoref::storage {

// One side of the ladder's matches between two versions.
struct Pairing {
  std::string version;
  std::string opponent;
  int64_t matches = 0;
  int64_t wins = 0;    // Ahead of the opponent,
  int64_t firsts = 0;  // and ahead of all.
};

absl::Status AddToLadder(Transaction& t, const std::string& settings,
                         const Pairing& pairing);

// Those between built-in bots, agents' latest versions, and contests' entries
// and baselines.
absl::StatusOr<std::vector<Pairing>> ReadLadder(Transaction& t,
                                                const std::string& settings);

// Drops the others, so that the table does not grow with the versions.
absl::Status PruneLadder(Transaction& t);

// Counts matches that a version is entered in, which are not all rated.
absl::Status CountEntered(Transaction& t, const std::string& settings,
                          const std::string& version, int matches);
absl::StatusOr<std::map<std::string, int64_t>> ReadEntered(
    Transaction& t, const std::string& settings);

// The ladder's newest tournament, and all that are running.
struct LadderTournament {
  int id;
  bool running;
  double age;                         // In seconds.
  std::vector<std::string> entrants;  // Their names,
  std::vector<std::string> owners;    // and their owners'.
  bool begun;                         // It has a result, or a worker.
};

// The newest first. With no `contest`, those of the server's own ladder.
absl::StatusOr<std::vector<LadderTournament>> ListLadderTournaments(
    Transaction& t, const std::string& contest);

}  // namespace unoref::storage
