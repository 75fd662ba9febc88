#include "referee/service/jobs/collector.h"

#include <algorithm>
#include <map>
#include <set>

#include "referee/platform/text/display.h"
#include "referee/service/jobs/failures.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/jobs/verdicts.h"
#include "referee/service/shares/scheduler.h"
#include "storage/chunks.h"
#include "storage/outputs.h"
#include "storage/users.h"

namespace unoref {

namespace {

using WorkersReport = work::ReportMatchesRequest;

constexpr size_t kMaxOutputSize = size_t{64} << 10;

std::optional<LeaseFailure> FailureIn(const WorkersReport& report,
                                      const HostedPlan* hosted) {
  // A worker of version 0.1 only says so in a notice.
  if (report.release() && !report.has_used_micros() &&
      !report.notices().empty() &&
      report.notices(0).starts_with("A worker cannot play"))
    return LeaseFailure{report.notices(0)};
  if (!report.has_failure()) return std::nullopt;
  LeaseFailure failure = {report.failure().cause()};
  for (const int agent : report.failure().agents()) {
    if (hosted != nullptr && agent >= 0 && agent < hosted->plan->agents())
      failure.agents[agent] = hosted->plan->header.agents(agent);
  }
  return failure;
}

absl::Status StoreOutputs(Transaction& t, const std::string& tournament,
                          const Plan& plan, const WorkersReport& report) {
  // In one order, so that two reports never wait for each other's rows.
  std::map<std::pair<std::string, int>, absl::string_view> outputs;
  for (const WorkersReport::Output& output : report.outputs()) {
    if (output.agent() < 0 || output.agent() >= plan.agents()) continue;
    const stored::Agent& agent = plan.header.agents(output.agent());
    outputs[{HostedName(agent), agent.version()}] =
        absl::string_view(output.text()).substr(0, kMaxOutputSize);
  }
  for (const auto& [version, text] : outputs)
    RETURN_IF_ERROR(
        storage::SetOutput(t, version.first, version.second, tournament, text));
  return absl::OkStatus();
}

// The results must be the jobs' matches, from `due` on.
absl::Status CheckAgainstJobs(const Plan& plan,
                              const std::vector<storage::Job>& jobs,
                              absl::Span<const MatchResult> results, int due) {
  if ((results[0].fixture.match - 1) % plan.deal_size() != 0 ||
      results.size() % plan.deal_size() != 0)
    return BadInput("the report is not of whole deals");
  auto job = jobs.begin();
  for (const MatchResult& result : results) {
    if (job != jobs.end() && due > job->last_match) ++job;
    if (result.fixture.match == due &&
        (job == jobs.end() || due < job->first_match))
      return BadInput("match ", due, " is not the lease's");
    if (result.fixture.match != due ||
        result.fixture != FixtureIn(plan, *job, due)) {
      return absl::DataLossError(absl::StrCat("match ", result.fixture.match,
                                              " is not the schedule's match ",
                                              due));
    }
    ++due;
  }
  return absl::OkStatus();
}

// Takes the task's lease away, and counts a failure unless another worker is
// playing it. Returns whether the task is still there.
absl::StatusOr<bool> FailLease(Transaction& t, storage::Task& task,
                               int64_t token, const LeaseFailure& failure) {
  ASSIGN_OR_RETURN(const bool had_jobs, storage::EndLease(t, token));
  ASSIGN_OR_RETURN(const bool played, storage::IsBeingPlayed(t, task.id));
  if (!had_jobs || played) return true;
  return CountFailure(t, task, failure);
}

}  // namespace

// One report, on its way into the database.
struct Collector::Intake {
  const WorkersReport& report;
  int64_t token;

  std::shared_ptr<const HostedPlan> hosted = {};  // Null for a submission.
  absl::Span<const MatchResult> results = {};
  storage::Task task = {};
  bool stored = false;
  bool revoked = false;
};

absl::Status Collector::Accept(const WorkersReport& report,
                               const std::vector<MatchResult>* results) {
  Intake intake = {report, TokenOfLease(report.lease())};
  const std::string key = TaskOfLease(report.lease());
  if (intake.token == 0) return LeaseEnded();
  std::vector<MatchResult> replayed;
  if (!key.starts_with('s')) {
    intake.hosted = board_.plans.Find(key);
    if (!intake.hosted) {
      const auto loaded = board_.database.Fetch(
          [&](Transaction& t) { return board_.plans.Get(t, key); });
      if (absl::IsNotFound(loaded.status())) return LeaseEnded();
      ASSIGN_OR_RETURN(intake.hosted, loaded);
    }
    if (results == nullptr) {
      ASSIGN_OR_RETURN(replayed,
                       ReplayChunk(*intake.hosted->plan, report.frames()));
    }
    intake.results = results != nullptr ? *results : replayed;
  }
  RETURN_IF_ERROR(board_.database.Transact(
      [&](Transaction& t) { return Apply(t, intake); }));
  if (intake.stored)
    CountStored(std::ssize(intake.results), std::ssize(report.frames()));
  const bool ended =
      report.release() || report.has_failure() || report.has_verdict();
  if (intake.stored || ended) board_.tasks_changed.Notify();
  if (ended) board_.jobs_added.Notify();
  if (ended && !intake.hosted) board_.task_ended.Notify();
  return intake.revoked ? LeaseEnded() : absl::OkStatus();
}

absl::Status Collector::Apply(Transaction& t, Intake& intake) {
  const WorkersReport& report = intake.report;
  ASSIGN_OR_RETURN(const auto id, storage::FindLease(t, intake.token));
  ASSIGN_OR_RETURN(auto locked, storage::LockTask(t, id.value_or(0)));
  if (!locked || locked->key() != TaskOfLease(report.lease()))
    return LeaseEnded();
  ASSIGN_OR_RETURN(
      const auto renewal,
      storage::RenewLease(t, intake.token,
                          report.playing() || !intake.results.empty()));
  if (!renewal) return LeaseEnded();
  storage::Task& task = intake.task = *std::move(locked);
  if (intake.hosted) {
    for (const std::string& notice : report.notices()) AddNotice(task, notice);
    RETURN_IF_ERROR(
        storage::AddPlayed(t, task.tournament, renewal->uncounted_micros));
    if (!intake.results.empty()) RETURN_IF_ERROR(StoreMatches(t, intake));
    RETURN_IF_ERROR(
        StoreOutputs(t, task.tournament, *intake.hosted->plan, report));
    ASSIGN_OR_RETURN(intake.revoked,
                     intake.hosted->IsLentElsewhere(t, board_.settings.server));
  }
  bool open = true;
  if (report.has_verdict() && !intake.hosted) {
    ASSIGN_OR_RETURN(const bool judged,
                     StoreVerdict(t, task, report.verdict()));
    open = !judged;
  }
  if (const auto failure = FailureIn(report, intake.hosted.get());
      failure && open) {
    ASSIGN_OR_RETURN(open, FailLease(t, task, intake.token, *failure));
  } else if (report.release() || report.has_verdict() || intake.revoked) {
    RETURN_IF_ERROR(storage::EndLease(t, intake.token).status());
  }
  if (open) RETURN_IF_ERROR(storage::UpdateTask(t, task));
  const int64_t used = report.has_used_micros()
                           ? std::max<int64_t>(report.used_micros(), 0)
                           : renewal->since_last_micros;
  return storage::ChargeShare(t, task.account(), used, kShareHalfLife);
}

absl::Status Collector::StoreMatches(Transaction& t, Intake& intake) const {
  storage::Task& task = intake.task;
  const Plan& plan = *intake.hosted->plan;
  const int first = intake.results.front().fixture.match;
  const int last = intake.results.back().fixture.match;
  const bool in_order = !intake.report.any_order();
  ASSIGN_OR_RETURN(
      const auto jobs,
      storage::HeldJobs(t, intake.token, in_order ? 0 : first, last));
  if (jobs.empty()) {
    // A repeat, if they are stored.
    ASSIGN_OR_RETURN(const bool known,
                     storage::HasMatch(t, task.tournament, last));
    return known ? absl::OkStatus()
                 : BadInput("match ", last, " is not the lease's");
  }
  RETURN_IF_ERROR(CheckAgainstJobs(plan, jobs, intake.results,
                                   in_order ? jobs[0].first_match : first));
  for (const storage::Job& job : jobs) {
    RETURN_IF_ERROR(storage::RemoveJob(t, job));
    RETURN_IF_ERROR(
        storage::AddJob(t, task.id, job.Slice(0, first - 1), intake.token));
    RETURN_IF_ERROR(storage::AddJob(
        t, task.id, job.Slice(last + 1, job.last_match), intake.token));
  }
  ASSIGN_OR_RETURN(const int64_t bytes,
                   StoreChunk(t, task.tournament, plan, intake.results,
                              intake.report.frames()));
  task.finished += std::ssize(intake.results);
  RETURN_IF_ERROR(storage::AddArrival(
      t, task.id, {task.finished, first, EncodeResults(intake.results)}));
  intake.stored = true;
  task.failures = task.failed_builds = 0;
  task.not_before = 0;
  const int most = board_.settings.stored_mebibytes;
  if (bytes <= int64_t{most} << 20 || task.owner == storage::kAdministrator)
    return absl::OkStatus();
  AddNotice(
      task,
      absl::StrCat("It is cancelled, since its log alone is past the limit of ",
                   WithCommas(most), " MiB"));
  return CancelTask(t, task);
}

absl::Status Collector::Expire() {
  ASSIGN_OR_RETURN(const auto tasks, board_.database.Fetch(storage::ListTasks));
  ASSIGN_OR_RETURN(auto lapsed, board_.database.Fetch(storage::ListLapsed, 0));
  std::set<int64_t> suspects;
  for (const storage::Lapsed& each : lapsed) suspects.insert(each.task);
  for (const storage::Task& task : tasks) {
    if (!task.runtime.empty() && !task.leased) suspects.insert(task.id);
  }
  absl::Status status;
  for (const int64_t id : suspects) {
    status.Update(board_.database.Transact([&](Transaction& t) -> absl::Status {
      ASSIGN_OR_RETURN(auto task, storage::LockTask(t, id));
      if (!task) return absl::OkStatus();
      ASSIGN_OR_RETURN(lapsed, storage::ListLapsed(t, id));
      ASSIGN_OR_RETURN(const auto runtimes, storage::ListRuntimes(t));
      bool open = true;
      for (const storage::Lapsed& each : lapsed) {
        ASSIGN_OR_RETURN(
            open, FailLease(t, *task, each.lease, {"its worker fell silent"}));
      }
      if (!task->runtime.empty() && !task->leased &&
          task->not_before <= task->now &&
          std::ranges::count(runtimes, task->runtime) == 0) {
        ASSIGN_OR_RETURN(open, CountFailure(t, *task,
                                            {"no worker offers the runtime " +
                                             Quoted(task->runtime)}));
      }
      return open ? storage::UpdateTask(t, *task) : absl::OkStatus();
    }));
  }
  if (!suspects.empty()) board_.jobs_added.Notify();
  return status;
}

}  // namespace unoref
