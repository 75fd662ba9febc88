#pragma once

#include "referee/service/jobs/dispatcher.h"
#include "referee/service/server/agents.h"
#include "referee/service/server/open_calls.h"
namespace unoref {

// The calls that store uploads, and tell what has become of them.
class Submissions {
 public:
  Submissions(JobBoard& board, const Dispatcher& dispatcher,
              const Agents& agents, const Policy& policy, OpenCalls& calls)
      : board_(board),
        dispatcher_(dispatcher),
        agents_(agents),
        policy_(policy),
        calls_(calls) {}

  // It waits for the verdict only as long as `go_on` agrees.
  absl::StatusOr<api::SubmitAgentResponse> Submit(
      const Caller& caller, const api::SubmitAgentRequest& request,
      absl::FunctionRef<bool()> go_on) const;
  absl::StatusOr<api::GetSubmissionResponse> Get(
      const Caller& caller, const api::GetSubmissionRequest& request) const;
  absl::StatusOr<api::ListSubmissionsResponse> List(
      const Caller& caller, const api::ListSubmissionsRequest& request) const;

 private:
  absl::StatusOr<api::Submission> Store(const Caller& caller,
                                        const api::SubmitAgentRequest& request,
                                        std::string& notice) const;
  void ShowPlace(api::Submission& submission) const;

  JobBoard& board_;
  const Dispatcher& dispatcher_;
  const Agents& agents_;
  const Policy& policy_;
  OpenCalls& calls_;
};

}  // namespace unoref
