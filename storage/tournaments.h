#pragma once

#include <chrono>

#include "storage/records.h"
#include "unoref/report/v1/report.pb.h"

namespace unoref::storage {

struct NewTournament {
  api::Tournament about;  // All but its id, time and progress.
  std::string request_id;
  std::string run_file;
  std::string commitment = {};             // In hex.
  std::vector<std::string> entrants = {};  // The names of this server's agents.
};

absl::StatusOr<api::Tournament> AddTournament(Transaction& t,
                                              const NewTournament& tournament);
absl::Status EndTournament(Transaction& t, const std::string& id,
                           api::Tournament::State state,
                           const std::string& run_file,
                           const report::v1::Report& report);
absl::Status ReplaceReport(Transaction& t, const std::string& id,
                           const report::v1::Report& report);
absl::Status SetRequestId(Transaction& t, const std::string& id,
                          const std::string& request_id);
absl::Status AddPlayed(Transaction& t, const std::string& id, int64_t micros);

// Each of these is NotFound if there is none, or it is still being imported.
absl::StatusOr<api::Tournament> FindTournament(Transaction& t,
                                               const std::string& id);
absl::StatusOr<api::Tournament> FindRequest(Transaction& t,
                                            const std::string& owner,
                                            const std::string& request_id);
absl::StatusOr<std::string> ReadRunFile(Transaction& t, const std::string& id);
absl::StatusOr<std::chrono::microseconds> ReadPlayed(Transaction& t,
                                                     const std::string& id);
// Nothing until a server has made the first.
absl::StatusOr<std::optional<report::v1::Report>> ReadReport(
    Transaction& t, const std::string& id);

// The ladder's or the others, the newest first, with any `agent` that is given.
absl::StatusOr<std::vector<api::Tournament>> ListTournaments(
    Transaction& t, const std::string& agent, bool ladder, int before,
    int limit);
// As in a Contest.
absl::StatusOr<std::vector<api::Tournament>> ListFinals(
    Transaction& t, const std::string& contest);
// The id of the first that has this commitment, or else "".
absl::StatusOr<std::string> FindCommitment(Transaction& t,
                                           const std::string& commitment);
// Those of the given ids that exist, the newest first.
absl::StatusOr<std::vector<api::Tournament>> FindTournaments(
    Transaction& t, const std::vector<std::string>& ids);

}  // namespace unoref::storage
