#pragma once

#include "absl/functional/function_ref.h"
#include "referee/service/server/agents.h"
#include "referee/service/server/scheduler.h"

namespace unoref {

// The calls that make, stop and read tournaments.
class Tournaments {
 public:
  Tournaments(Database& database, Scheduler& scheduler, const Agents& agents,
              const Limits& limits, bool has_worker)
      : database_(database),
        scheduler_(scheduler),
        agents_(agents),
        limits_(limits),
        has_worker_(has_worker) {}

  absl::StatusOr<api::CreateTournamentResponse> Create(
      const Caller& caller, const api::CreateTournamentRequest& request,
      api::Tournament::Origin origin);
  absl::StatusOr<api::CancelTournamentResponse> Cancel(
      const Caller& caller, const api::CancelTournamentRequest& request);

  absl::StatusOr<api::ListTournamentsResponse> List(
      const api::ListTournamentsRequest& request);
  absl::StatusOr<api::GetTournamentResponse> Get(
      const api::GetTournamentRequest& request);
  // Sends at least once a second, until the tournament is over or `send` fails.
  absl::Status Watch(
      const api::WatchTournamentRequest& request,
      absl::FunctionRef<bool(const api::WatchTournamentResponse&)> send);
  absl::StatusOr<api::ListMatchesResponse> Matches(
      const api::ListMatchesRequest& request);
  absl::StatusOr<api::ListEventsResponse> Events(
      const api::ListEventsRequest& request);

 private:
  Database& database_;
  Scheduler& scheduler_;
  const Agents& agents_;
  const Limits limits_;
  const bool has_worker_;
};

}  // namespace unoref
