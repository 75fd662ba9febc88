#include "referee/service/jobs/failures.h"

#include <algorithm>
#include <cmath>

#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"
#include "referee/service/jobs/telemetry.h"
#include "storage/agents.h"
#include "storage/jobs.h"
#include "storage/submissions.h"

namespace unoref {

namespace {

constexpr size_t kMaxNotices = 100;
constexpr size_t kMaxNoticeSize = 500;
constexpr int kAttemptsToBuild = 3;
constexpr int kAttempts = 5;

}  // namespace

void AddNotice(storage::Task& task, absl::string_view text) {
  const std::string notice = Printable(Shortened(text, kMaxNoticeSize));
  if (task.notices.size() >= kMaxNotices ||
      std::ranges::count(task.notices, notice) > 0)
    return;
  task.notices.push_back(notice);
  Log("notice", {{"tournament", task.tournament}, {"text", notice}});
}

absl::Status CancelTask(Transaction& t, storage::Task& task) {
  task.cancelled = true;
  return storage::RemoveJobs(t, task.id);
}

absl::StatusOr<bool> CountFailure(Transaction& t, storage::Task& task,
                                  const LeaseFailure& failure) {
  task.trouble = Printable(Shortened(failure.cause, kMaxNoticeSize));
  ++task.failures;
  task.not_before =
      task.now + std::min(std::ldexp(0.25, std::min(task.failures, 20)), 600.0);
  Log("failed", {{"task", task.key()},
                 {"attempt", task.failures},
                 {"error", task.trouble}});
  if (!failure.agents.empty() && ++task.failed_builds >= kAttemptsToBuild) {
    for (const auto& [number, agent] : failure.agents) {
      task.retired.push_back(number);
      AddNotice(task,
                absl::StrCat("Agent ", agent.name(),
                             " is retired, since no worker could build it"));
      RETURN_IF_ERROR(storage::SetAside(
          t, HostedName(agent), agent.version(),
          "No worker could build it in tournament " + task.tournament));
    }
    task.failures = task.failed_builds = 0;
    task.not_before = 0;
  }
  if (task.failures < kAttempts) return true;
  if (task.ladder) {
    AddNotice(task, "It is cancelled, since it keeps failing: " + task.trouble);
    RETURN_IF_ERROR(CancelTask(t, task));
  }
  if (task.submission.empty()) return true;
  const std::string output =
      absl::StrCat("It is set aside after ", kAttempts,
                   " attempts. The last failed, since ", task.trouble, "\n");
  RETURN_IF_ERROR(storage::RemoveTask(t, task.id));
  RETURN_IF_ERROR(storage::EndSubmission(
      t, task.submission,
      {.state = api::Submission::STATE_SET_ASIDE, .output = output}));
  return false;
}

}  // namespace unoref
