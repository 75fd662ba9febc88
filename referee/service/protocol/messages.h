// The messages of service.proto and worker.proto.
#pragma once

#include <algorithm>

#include "absl/strings/strip.h"
#include "referee/platform/status.h"
#include "referee/platform/system/random.h"
#include "unoref/service/v1/service.pb.h"
#include "unoref/worker/v1/worker.pb.h"

namespace unoref {

namespace api = service::v1;
namespace work = worker::v1;

// For a server whose uploads have at most this many MiB.
inline constexpr int MaxServiceMessage(int upload_mebibytes) {
  return std::max(upload_mebibytes + 1, 64) << 20;
}

inline bool IsJudged(const api::Submission& submission) {
  return submission.state() >= api::Submission::STATE_ACCEPTED;
}

// What SubmitAgent answers for a submission as it is now.
inline absl::StatusOr<api::SubmitAgentResponse> ToVerdict(
    const api::GetSubmissionResponse& found) {
  using Response = api::SubmitAgentResponse;
  const api::Submission& submission = found.submission();
  if (submission.state() == api::Submission::STATE_SET_ASIDE) {
    return absl::FailedPreconditionError(
        absl::StrCat("submission ", submission.id(), " was not judged. ",
                     absl::StripSuffix(found.output(), "\n")));
  }
  Response response;
  *response.mutable_submission() = submission;
  response.set_agent(submission.agent());
  response.set_output(found.output());
  if (!IsJudged(submission)) return response;
  response.set_verdict(!submission.has_failed_step()
                           ? Response::VERDICT_ACCEPTED
                       : submission.failed_step() == api::Submission::STEP_CHECK
                           ? Response::VERDICT_FAILED_CHECK
                           : Response::VERDICT_BROKEN);
  return response;
}

// A lease's id is its task's key, a slash, and its token.
inline std::string TaskOfLease(const std::string& lease) {
  return lease.substr(0, lease.find('/'));
}

inline absl::Status LeaseEnded() {
  return absl::AbortedError("the lease has ended");
}

// The given one, or else a random one.
inline absl::StatusOr<std::string> RequestId(const std::string& given) {
  if (given.size() > 100) return BadInput("request_id: it has over 100 bytes");
  return given.empty() ? RandomId() : given;
}

}  // namespace unoref
