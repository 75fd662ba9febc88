#pragma once

#include "referee/service/server/agents.h"
#include "referee/service/server/contest_results.h"
namespace unoref {

// The calls that make, amend and show contests.
class Contests {
 public:
  Contests(Database& database, const Agents& agents, ContestResults& results,
           const Policy& policy)
      : database_(database),
        agents_(agents),
        results_(results),
        policy_(policy) {}

  absl::StatusOr<api::CreateContestResponse> Create(
      const Caller& caller, const api::CreateContestRequest& request) const;
  absl::StatusOr<api::AmendContestResponse> Amend(
      const Caller& caller, const api::AmendContestRequest& request) const;
  absl::StatusOr<api::ListContestsResponse> List() const;
  absl::StatusOr<api::GetContestResponse> Get(const Caller& caller,
                                              const std::string& name) const;

 private:
  Database& database_;
  const Agents& agents_;
  ContestResults& results_;
  const Policy& policy_;
};

}  // namespace unoref
