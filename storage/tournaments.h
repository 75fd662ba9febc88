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

// What is kept of a tournament's end, so that showing it needs no replay.
struct Ending {
  api::Tournament::State state;
  std::string run_file;
  std::string description;
  std::string summary;
};

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament);
// False if it had ended already.
absl::StatusOr<bool> EndTournament(Transaction& t, const std::string& id,
                                   const Ending& ending);

// Each of these is NotFound if there is none.
absl::StatusOr<api::Tournament> FindTournament(Transaction& t,
                                               const std::string& id);
absl::StatusOr<api::Tournament> FindRequest(Transaction& t,
                                            const std::string& owner,
                                            const std::string& request_id);
absl::StatusOr<std::string> ReadRunFile(Transaction& t, const std::string& id);
absl::StatusOr<std::chrono::microseconds> ReadPlayed(Transaction& t,
                                                     const std::string& id);
// Without its run file.
absl::StatusOr<Ending> ReadEnding(Transaction& t, const std::string& id);

// The newest first: those with the agent or, if it is "", all but the ladder's.
absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, int before, int limit);
absl::StatusOr<std::vector<api::Tournament>> ListRunning(Transaction& t);

}  // namespace unoref::storage

#endif  // STORAGE_TOURNAMENTS_H_
