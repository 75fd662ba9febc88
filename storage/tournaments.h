#ifndef STORAGE_TOURNAMENTS_H_
#define STORAGE_TOURNAMENTS_H_

#include <chrono>

#include "storage/records.h"

namespace unoref::storage {

struct NewTournament {
  api::Tournament about;  // Its owner, title, origin and size.
  std::string request_id;
  std::string run_file;
  std::vector<std::string> entrants = {};  // The names of this server's agents.
};

// What is shown of a tournament. The last is kept, so that it needs no replay.
struct Snapshot {
  std::string description;            // Its JSON route.
  api::GetTournamentResponse result;  // Without `tournament`.
};

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament);
// Gives it the state in `about`. False if it had ended already.
absl::StatusOr<bool> EndTournament(Transaction& t, const api::Tournament& about,
                                   const std::string& run_file,
                                   const Snapshot& snapshot);

// Each of these is NotFound if there is none.
absl::StatusOr<api::Tournament> FindTournament(Transaction& t,
                                               const std::string& id);
absl::StatusOr<api::Tournament> FindRequest(Transaction& t,
                                            const std::string& owner,
                                            const std::string& request_id);
absl::StatusOr<std::string> ReadRunFile(Transaction& t, const std::string& id);
absl::StatusOr<std::chrono::microseconds> ReadPlayed(Transaction& t,
                                                     const std::string& id);
// Nothing while it is running.
absl::StatusOr<std::optional<Snapshot>> ReadSnapshot(Transaction& t,
                                                     const std::string& id);

// The ladder's or the others, the newest first, with any `agent` that is given.
absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, bool ladder, int before,
    int limit);
absl::StatusOr<std::vector<api::Tournament>> ListRunning(Transaction& t);

}  // namespace unoref::storage

#endif  // STORAGE_TOURNAMENTS_H_
