#pragma once

#include "absl/functional/function_ref.h"
#include "referee/service/jobs/dispatcher.h"
#include "referee/service/server/agents.h"
#include "replay/results/results.h"
#include "replay/site/tournament_reader.h"

namespace unoref {

// The calls that make, stop and read tournaments.
class Tournaments {
 public:
  Tournaments(JobBoard& board, const Dispatcher& dispatcher,
              const Agents& agents, const Policy& policy)
      : board_(board),
        database_(board.database),
        dispatcher_(dispatcher),
        agents_(agents),
        policy_(policy) {}

  struct Purpose {
    api::Tournament::Origin origin;
    std::string contest = {};
    std::string team = {};  // The account that owns it, in place of the caller.
  };

  absl::StatusOr<api::CreateTournamentResponse> Create(
      const Caller& caller, const api::CreateTournamentRequest& request,
      const Purpose& purpose);
  absl::StatusOr<api::CancelTournamentResponse> Cancel(
      const Caller& caller, const api::CancelTournamentRequest& request);

  absl::StatusOr<api::ListTournamentsResponse> List(
      const Caller& caller, const api::ListTournamentsRequest& request);
  absl::StatusOr<api::GetTournamentResponse> Get(
      const Caller& caller, const api::GetTournamentRequest& request);
  // Sends at least once a second, until the tournament is over or `send` fails.
  absl::Status Watch(
      const Caller& caller, const api::WatchTournamentRequest& request,
      absl::FunctionRef<bool(const api::WatchTournamentResponse&)> send);
  absl::StatusOr<api::ListMatchesResponse> Matches(
      const Caller& caller, const api::ListMatchesRequest& request);
  absl::StatusOr<api::ListEventsResponse> Events(
      const Caller& caller, const api::ListEventsRequest& request);

  // For the pages.
  absl::StatusOr<std::shared_ptr<TournamentReader>> Open(const Caller& caller,
                                                         const std::string& id);

 private:
  absl::StatusOr<api::Tournament> Find(const Caller& caller,
                                       const std::string& id) const;
  void ShowPlace(api::Tournament& about) const;
  absl::StatusOr<Report> Results(const std::string& id) const;

  JobBoard& board_;
  Database& database_;
  const Dispatcher& dispatcher_;
  const Agents& agents_;
  const Policy& policy_;
};

}  // namespace unoref
