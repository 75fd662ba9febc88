#include "referee/service/server/submissions.h"

#include "referee/agents/source/build_cache.h"
#include "referee/platform/text/display.h"
#include "referee/service/server/contest_teams.h"
#include "replay/site/paging.h"
#include "storage/submissions.h"

namespace unoref {
namespace {

std::string WhyNoEntry(const Caller& caller,
                       const std::optional<TeamInContest>& entrant) {
  if (entrant) {
    const storage::Team& team = entrant->team;
    if (team.picked == 0) return "";
    const std::string& contest = entrant->contest.name();
    return absl::StrCat(
        team.Spec(team.picked),
        " stays the entry, since it is picked. To change that: unoref contest "
        "pick ",
        contest, " latest",
        caller.IsStaffOf(contest) ? " --team " + ShellWord(team.name) : "");
  }
  for (const auto& [contest, account] : caller.teams) {
    if (!account.empty())
      return "This is no entry to a contest. For that, add: --contest " +
             contest;
  }
  return "";
}

storage::SubmissionFilter VisibleTo(const Caller& caller) {
  storage::SubmissionFilter filter;
  if (!caller.administrator()) filter.owners = {caller.name};
  for (const auto& [contest, account] : caller.teams) {
    if (account.empty()) filter.contests.push_back(contest);
    if (!account.empty()) filter.owners.push_back(account);
  }
  return filter;
}

}  // namespace

absl::StatusOr<api::SubmitAgentResponse> Submissions::Submit(
    const Caller& caller, const api::SubmitAgentRequest& request,
    absl::FunctionRef<bool()> go_on) const {
  ASSIGN_OR_RETURN(const auto ticket,
                   calls_.Open(caller, "submissions under way", 16));
  std::string notice;
  ASSIGN_OR_RETURN(const api::Submission stored,
                   Store(caller, request, notice));
  api::GetSubmissionRequest ask;
  ask.set_submission(stored.id());
  while (true) {
    const int64_t seen = board_.task_ended.count();
    ASSIGN_OR_RETURN(const auto found, Get(caller, ask));
    if (request.no_wait() || IsJudged(found.submission())) {
      ASSIGN_OR_RETURN(api::SubmitAgentResponse response, ToVerdict(found));
      if (!notice.empty()) response.set_notice(notice);
      return response;
    }
    if (!go_on())
      return absl::UnavailableError(
          "the server is stopping, but the submission is stored");
    board_.task_ended.Await(seen, std::chrono::milliseconds(500));
  }
}

absl::StatusOr<api::Submission> Submissions::Store(
    const Caller& caller, const api::SubmitAgentRequest& request,
    std::string& notice) const {
  RETURN_IF_ERROR(agents_.CheckWorkers());
  if (std::ssize(request.upload()) > int64_t{policy_.upload_mebibytes} << 20)
    return BadInput("the upload is over the limit of ",
                    policy_.upload_mebibytes, " MiB");
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));
  storage::NewSubmission submission = {caller.name, request.name(), id,
                                       HashUpload(request.upload()),
                                       request.upload()};
  auto stored = board_.database.Fetch(
      [&](Transaction& t) -> absl::StatusOr<api::Submission> {
        std::optional<TeamInContest> entrant;
        if (request.contest().empty()) {
          if (!request.team().empty())
            return BadInput("--team needs --contest");
          RETURN_IF_ERROR(ClaimName(t, caller, request.name()));
        } else {
          ASSIGN_OR_RETURN(entrant,
                           TeamInContest::Find(t, caller, request.contest(),
                                               request.team()));
          submission.owner = entrant->team.account;
          submission.name = entrant->team.agent;
        }
        notice = WhyNoEntry(caller, entrant);
        // Before the deadline is looked at, since the first try may have been
        // in time.
        if (auto earlier = storage::FindRepeat(t, submission);
            !absl::IsNotFound(earlier.status()))
          return earlier;
        if (entrant)
          RETURN_IF_ERROR(
              entrant->AdmitChange(t, caller, "An upload is handed in"));
        const Caller payer =
            caller.administrator() ? caller : Caller{submission.owner};
        RETURN_IF_ERROR(
            policy_.limits.Check(t, payer, std::ssize(request.upload()), 0));
        RETURN_IF_ERROR(policy_.limits.CountUpload(t, payer));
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
  storage::SubmissionFilter filter = VisibleTo(caller);
  filter.name = request.agent();
  ASSIGN_OR_RETURN(
      const auto found,
      board_.database.Fetch(storage::ListSubmissions, filter, before, size));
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
