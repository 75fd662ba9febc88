#pragma once

#include "referee/service/jobs/job_board.h"
#include "referee/service/server/agents.h"
#include "referee/service/server/contest_results.h"
namespace unoref {

// The calls that play a contest's final, and settle its results.
class Finals {
 public:
  Finals(JobBoard& board, const Agents& agents, ContestResults& results,
         const Policy& policy)
      : board_(board),
        database_(board.database),
        agents_(agents),
        results_(results),
        policy_(policy) {}

  absl::StatusOr<api::PlayFinalResponse> Play(const Caller& caller,
                                              const std::string& name) const;
  absl::StatusOr<api::DisqualifyResponse> Disqualify(
      const Caller& caller, const api::DisqualifyRequest& request) const;
  absl::StatusOr<api::PublishResultsResponse> Publish(
      const Caller& caller, const std::string& name) const;
  absl::StatusOr<api::GetGradesResponse> Grades(const Caller& caller,
                                                const std::string& name) const;

 private:
  JobBoard& board_;
  Database& database_;
  const Agents& agents_;
  ContestResults& results_;
  const Policy& policy_;
};

}  // namespace unoref
