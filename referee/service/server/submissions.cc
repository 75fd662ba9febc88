#include "referee/service/server/submissions.h"

#include "referee/agents/source/build_cache.h"
#include "replay/site/paging.h"
#include "storage/submissions.h"

namespace unoref {

absl::StatusOr<api::SubmitAgentResponse> Submissions::Submit(
    const Caller& caller, const api::SubmitAgentRequest& request,
    absl::FunctionRef<bool()> go_on) const {
  ASSIGN_OR_RETURN(const auto ticket,
                   calls_.Open(caller, "submissions under way", 16));
  ASSIGN_OR_RETURN(const api::Submission stored, Store(caller, request));
  api::GetSubmissionRequest ask;
  ask.set_submission(stored.id());
  while (true) {
    const int64_t seen = board_.task_ended.count();
    ASSIGN_OR_RETURN(const auto found, Get(caller, ask));
    if (request.no_wait() || IsJudged(found.submission()))
      return ToVerdict(found);
    if (!go_on())
      return absl::UnavailableError(
          "the server is stopping, but the submission is stored");
    board_.task_ended.Await(seen, std::chrono::milliseconds(500));
  }
}

absl::StatusOr<api::Submission> Submissions::Store(
    const Caller& caller, const api::SubmitAgentRequest& request) const {
  RETURN_IF_ERROR(agents_.CheckWorkers());
  if (std::ssize(request.upload()) > int64_t{policy_.upload_mebibytes} << 20)
    return BadInput("the upload is over the limit of ",
                    policy_.upload_mebibytes, " MiB");
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));
  const storage::NewSubmission submission = {caller.name, request.name(), id,
                                             HashUpload(request.upload()),
                                             request.upload()};
  auto stored = board_.database.Fetch(
      [&](Transaction& t) -> absl::StatusOr<api::Submission> {
        RETURN_IF_ERROR(ClaimName(t, caller, request.name()));
        if (auto earlier = storage::FindRepeat(t, submission);
            !absl::IsNotFound(earlier.status()))
          return earlier;
        RETURN_IF_ERROR(
            policy_.limits.Check(t, caller, std::ssize(request.upload()), 0));
        RETURN_IF_ERROR(policy_.limits.CountUpload(t, caller));
        return storage::AddSubmission(t, submission);
      });
  board_.jobs_added.Notify();
  board_.tasks_changed.Notify();
  return stored;
}

absl::StatusOr<api::GetSubmissionResponse> Submissions::Get(
    const Caller& caller, const api::GetSubmissionRequest& request) const {
  ASSIGN_OR_RETURN(auto found, board_.database.Fetch(storage::FindSubmission,
                                                     request.submission()));
  RETURN_IF_ERROR(caller.MustOwn(found.submission().owner(),
                                 "submission " + request.submission()));
  ShowPlace(*found.mutable_submission());
  return found;
}

absl::StatusOr<api::ListSubmissionsResponse> Submissions::List(
    const Caller& caller, const api::ListSubmissionsRequest& request) const {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int before,
                   PageNumber(request.page_token(), kNoBound));
  ASSIGN_OR_RETURN(
      const auto found,
      board_.database.Fetch(storage::ListSubmissions,
                            caller.administrator() ? "" : caller.name, before,
                            size));
  api::ListSubmissionsResponse response;
  for (const api::Submission& submission : found)
    ShowPlace(*response.add_submissions() = submission);
  if (std::ssize(found) == size)
    response.set_next_page_token(found.back().id());
  return response;
}

void Submissions::ShowPlace(api::Submission& submission) const {
  if (submission.state() == api::Submission::STATE_WAITING)
    dispatcher_.ShowPlace("s" + submission.id(), submission);
}

}  // namespace unoref
