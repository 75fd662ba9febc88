#pragma once

#include <chrono>

#include "storage/records.h"
#include "unoref/report/v1/report.pb.h"

namespace unoref::storage {

struct NewTournament {
  api::Tournament about;  // Its owner, title, origin and size.
  std::string request_id;
  std::string run_file;
  std::vector<std::string> entrants = {};  // The names of this server's agents.
};

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament);
// Gives it the state in `about`. False if it had ended already.
absl::StatusOr<bool> EndTournament(Transaction& t, const api::Tournament& about,
                                   const std::string& run_file,
                                   const report::v1::Report& report);

// Of one that is over.
absl::Status ReplaceReport(Transaction& t, const std::string& id,
                           const report::v1::Report& report);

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
absl::StatusOr<std::optional<report::v1::Report>> ReadReport(
    Transaction& t, const std::string& id);

// The ladder's or the others, the newest first, with any `agent` that is given.
absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, bool ladder, int before,
    int limit);
absl::StatusOr<std::vector<api::Tournament>> ListRunning(Transaction& t);

}  // namespace unoref::storage
