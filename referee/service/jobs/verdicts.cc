#include "referee/service/jobs/verdicts.h"

#include <algorithm>

#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/service/jobs/telemetry.h"
#include "storage/agents.h"
#include "storage/submissions.h"
#include "storage/users.h"

namespace unoref {

absl::StatusOr<bool> StoreVerdict(
    Transaction& t, const storage::Task& task,
    const work::ReportMatchesRequest::Verdict& verdict) {
  using Submission = api::Submission;
  const std::string runtime = Printable(Shortened(verdict.runtime(), 100));
  std::string output = verdict.output().substr(0, size_t{256} << 10);
  int step = std::clamp<int>(verdict.failed_step(), 0, Submission::STEP_CHECK);
  if (verdict.lacks_runtime()) {
    ASSIGN_OR_RETURN(std::vector<std::string> offered,
                     storage::ListRuntimes(t));
    std::erase(offered, "");
    if (std::ranges::count(offered, runtime) > 0) {
      RETURN_IF_ERROR(storage::RequireRuntime(t, task.submission, runtime));
      return false;
    }
    step = Submission::STEP_BUILD;
    output = absl::StrCat(
        "agent.toml asks for the runtime ", Quoted(runtime),
        ", but this server offers ",
        offered.empty() ? "none" : "only " + FirstFew(offered), "\n");
  }
  ASSIGN_OR_RETURN(const std::string owner, storage::LockName(t, task.name));
  if (step == 0 && owner != task.owner &&
      task.owner != storage::kAdministrator) {
    step = Submission::STEP_NAME;
    output = absl::StrCat("the name ", Quoted(task.name),
                          " has meanwhile gone to ", owner, "\n");
  }
  storage::Judgement judgement = {Submission::STATE_REFUSED, step, 0, output};
  if (step == 0) {
    ASSIGN_OR_RETURN(
        const storage::Version version,
        storage::AddVersion(
            t, {task.name, task.owner, task.submission, runtime,
                std::clamp(verdict.peak_mebibytes(), 1, 1 << 19), output}));
    judgement = {.state = Submission::STATE_ACCEPTED,
                 .version = version.about.version()};
  }
  RETURN_IF_ERROR(storage::RemoveTask(t, task.id));
  RETURN_IF_ERROR(storage::EndSubmission(t, task.submission, judgement));
  Log("judged", {{"submission", task.submission},
                 {"name", task.name},
                 {"version", judgement.version}});
  return true;
}

}  // namespace unoref
