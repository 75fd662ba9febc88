#include "referee/service/jobs/dispatcher.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "referee/platform/system/invariant.h"
#include "referee/platform/text/display.h"
#include "referee/service/jobs/stored_log.h"
#include "storage/agents.h"
#include "storage/contests.h"
#include "storage/submissions.h"
#include "storage/users.h"

namespace unoref {

namespace {

using LeaseRequest = work::LeaseMatchesRequest;
using Steady = std::chrono::steady_clock;

constexpr int kMinBuiltinLease = 8;
constexpr int kMinTimedLease = 2;
constexpr int kMaxLease = 4096;
// What a build and a check are reckoned to take.
constexpr int kSubmissionMebibytes = 512;

template <typename List>
bool Lists(const List& list, const std::string& item) {
  return std::ranges::count(list, item) > 0;
}

// A worker of version 0.1 starts all of up to 100 agents, whatever it is told.
int MaxAgentsUp(const LeaseRequest& request) {
  return request.has_capacity() ? 256 : 100;
}

Scheduler::Task ToSchedule(const storage::Task& task) {
  Scheduler::Task entry = {task.key(),   task.account(),  task.used,
                           task.used_at, task.not_before, task.has_free_job,
                           task.leased};
  if (task.submission.empty()) return entry;
  // The administrator may be submitting for a whole class.
  entry.lane =
      task.owner == storage::kAdministrator ? "@" + task.name : task.owner;
  entry.least_mebibytes = kSubmissionMebibytes;
  return entry;
}

std::vector<Scheduler::Choice> ChooseFor(const LeaseRequest& request,
                                         const Scheduler& scheduler) {
  if (!request.has_capacity()) {
    constexpr int kPlenty = 1 << 30;
    auto choices = scheduler.Choose(
        {kPlenty, {{request.prefer(), kPlenty / 2}}, 0, request.prefer()});
    if (request.prefer().empty()) choices.clear();
    for (const auto choice : scheduler.Choose({kPlenty}))
      choices.push_back(choice);
    return choices;
  }
  const work::Capacity& capacity = request.capacity();
  Scheduler::Worker worker = {std::clamp(capacity.mebibytes(), 0, 1 << 30),
                              {},
                              capacity.submissions(),
                              TaskOfLease(request.extend())};
  for (const work::Capacity::Held& held : capacity.held())
    worker.held[TaskOfLease(held.lease())] =
        std::clamp(held.mebibytes(), 0, 1 << 20);
  return scheduler.Choose(worker);
}

// Puts the first matches of `job` in the lease, with the agents to start for
// them. Unless all the tournament's fit in `mebibytes`, it takes as many
// matches as have room for theirs.
void FillLease(const HostedPlan& hosted, const storage::Task& task,
               const storage::Job& job, const LeaseRequest& request,
               int mebibytes, work::Lease& lease) {
  const Plan& plan = *hosted.plan;
  const bool builtin = AllBuiltin(plan.header);
  const bool all = builtin || plan.agents() == plan.schedule().seats() ||
                   !request.extend().empty() ||
                   (plan.agents() <= MaxAgentsUp(request) &&
                    std::accumulate(hosted.mebibytes.begin(),
                                    hosted.mebibytes.end(), 0) <= mebibytes);
  const bool asked =
      !request.extend().empty() || request.prefer() == task.tournament;
  // It leaves some for other workers.
  const int wanted = std::min(all ? (asked ? request.matches() : 0) : kMaxLease,
                              (task.size - job.first_match + 1) / 4);
  const int deal = plan.deal_size();
  const int most =
      std::max(std::clamp(wanted, builtin ? kMinBuiltinLease : kMinTimedLease,
                          kMaxLease) /
                   deal,
               1) *
      deal;
  std::set<int> agents;
  for (int agent = 0; all && agent < plan.agents(); ++agent)
    agents.insert(agent);
  const auto size_of = [&](const std::set<int>& set) {
    return std::accumulate(set.begin(), set.end(), 0, [&](int sum, int agent) {
      return sum + hosted.mebibytes[agent];
    });
  };
  for (int match = job.first_match;
       match <= job.last_match && lease.fixtures_size() < most; ++match) {
    const Fixture fixture = FixtureIn(plan, job, match);
    if (!std::ranges::all_of(fixture.agents, [&](int agent) {
          return agents.contains(agent);
        })) {
      std::set<int> more = agents;
      more.insert(fixture.agents.begin(), fixture.agents.end());
      if (!agents.empty() && (size_of(more) > mebibytes ||
                              std::ssize(more) > MaxAgentsUp(request)))
        break;
      agents = std::move(more);
    }
    work::Lease::Fixture& added = *lease.add_fixtures();
    added.set_match(match);
    added.set_deal(fixture.deal);
    added.mutable_agents()->Add(fixture.agents.begin(), fixture.agents.end());
  }
  // The matches of a deal have the same agents.
  INVARIANT(!lease.fixtures().empty() && lease.fixtures_size() % deal == 0);
  lease.set_tournament(task.tournament);
  if (!request.extend().empty()) return;
  *lease.mutable_header() = plan.header;
  lease.mutable_agents()->Add(agents.begin(), agents.end());
  lease.mutable_retired()->Add(task.retired.begin(), task.retired.end());
  lease.set_mebibytes(size_of(agents));
}

absl::Status FillSubmissionLease(Transaction& t,
                                 const JobBoard::Settings& settings,
                                 const storage::Task& task,
                                 work::Lease& lease) {
  lease.set_submission(task.submission);
  lease.set_mebibytes(kSubmissionMebibytes);
  lease.set_upload_mebibytes(settings.upload_mebibytes);
  stored::Header& header = *lease.mutable_header();
  header.set_bot_mebibytes(settings.bot_mebibytes);
  header.set_bot_cores(settings.bot_cores);
  stored::Agent& agent = *header.add_agents();
  agent.set_name(task.name);
  ASSIGN_OR_RETURN(*agent.mutable_content_hash(),
                   storage::ReadSubmittedHash(t, task.submission));
  const std::string name = storage::ContestOf(task.owner);
  if (name.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const storage::Contest contest,
                   storage::FindContest(t, name));
  const api::CreateTournamentRequest& play = contest.settings.tournament();
  header.set_rules_version(kRulesVersion);
  *header.mutable_rules() = play.rules();
  header.set_move_time_micros(play.move_time_micros());
  header.set_start_time_micros(play.start_time_micros());
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<work::LeaseMatchesResponse> Dispatcher::Lease(
    const LeaseRequest& request, bool own_worker,
    std::chrono::milliseconds patience) {
  RETURN_IF_ERROR(NoteRuntimes(request, own_worker));
  work::LeaseMatchesResponse response;
  for (const auto deadline = Steady::now() + patience;;) {
    const int64_t seen = board_.jobs_added.count();
    ASSIGN_OR_RETURN(std::optional<work::Lease> lease,
                     TryLease(request, own_worker));
    if (lease) *response.mutable_lease() = *std::move(lease);
    if (response.has_lease() || !request.extend().empty() ||
        Steady::now() >= deadline)
      return response;
    board_.jobs_added.Await(seen, std::chrono::milliseconds(250));
  }
}

absl::Status Dispatcher::NoteRuntimes(const LeaseRequest& request,
                                      bool own_worker) {
  if (!request.has_capacity() || request.builtin_only() ||
      request.capacity().submissions_only())
    return absl::OkStatus();
  if (request.capacity().runtimes_size() > 100)
    return BadInput("a worker may offer 100 runtimes");
  std::set<std::string> due;
  for (const std::string& name : request.capacity().runtimes()) {
    RETURN_IF_ERROR(CheckName(name, "a runtime"));
    due.insert(name);
  }
  if (!own_worker) due.insert("");
  {
    const MutexLock lock(mutex_);
    const auto now = Steady::now();
    std::erase_if(runtimes_, [&](const auto& entry) {
      return now - entry.second > std::chrono::seconds(5);
    });
    for (const auto& [name, stored] : runtimes_) due.erase(name);
    for (const std::string& name : due) runtimes_[name] = now;
  }
  if (due.empty()) return absl::OkStatus();
  return board_.database.Transact([&](Transaction& t) {
    for (const std::string& name : due)
      RETURN_IF_ERROR(storage::OfferRuntime(t, name));
    return absl::OkStatus();
  });
}

absl::StatusOr<std::optional<work::Lease>> Dispatcher::TryLease(
    const LeaseRequest& request, bool own_worker) {
  std::vector<storage::Task> tasks;
  std::vector<Scheduler::Task> assessed;
  RETURN_IF_ERROR(board_.database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(tasks, storage::ListTasks(t));
    for (const storage::Task& task : tasks) {
      ASSIGN_OR_RETURN(assessed.emplace_back(),
                       Assess(t, task, request, own_worker));
    }
    if (request.extend().empty()) return absl::OkStatus();
    ASSIGN_OR_RETURN(const auto held,
                     storage::FindLease(t, TokenOfLease(request.extend())));
    const auto task =
        std::ranges::find(tasks, held.value_or(0), &storage::Task::id);
    return task != tasks.end() &&
                   task->tournament == TaskOfLease(request.extend())
               ? absl::OkStatus()
               : LeaseEnded();
  }));
  if (tasks.empty()) return std::nullopt;
  for (const Scheduler::Choice choice :
       ChooseFor(request, Scheduler(std::move(assessed), tasks[0].now))) {
    auto lease = board_.database.Fetch([&](Transaction& t) {
      return Claim(t, tasks[choice.task], request, choice.mebibytes);
    });
    if (!lease.ok() || *lease) return lease;
  }
  return std::nullopt;
}

absl::StatusOr<Scheduler::Task> Dispatcher::Assess(Transaction& t,
                                                   const storage::Task& task,
                                                   const LeaseRequest& request,
                                                   bool own_worker) {
  Scheduler::Task entry = ToSchedule(task);
  const auto offered = [&](const std::string& runtime) {
    return runtime.empty() || Lists(request.capacity().runtimes(), runtime);
  };
  entry.suits_worker = task.has_free_job && !Lists(request.avoid(), entry.key);
  // Another worker's failure does not hold this one up.
  if (entry.key == TaskOfLease(request.extend())) entry.not_before = 0;
  if (!entry.suits_worker) return entry;
  if (!task.submission.empty()) {
    entry.suits_worker = !request.builtin_only() && offered(task.runtime);
    return entry;
  }
  const auto hosted = board_.plans.Get(t, task.tournament);
  if (absl::IsUnavailable(hosted.status()) || absl::IsInternal(hosted.status()))
    return hosted.status();
  // The Director tells of one that cannot be read.
  entry.suits_worker = hosted.ok() && !request.capacity().submissions_only();
  if (!entry.suits_worker) return entry;
  const stored::Header& header = (*hosted)->plan->header;
  ASSIGN_OR_RETURN(const bool elsewhere,
                   (*hosted)->IsLentElsewhere(t, board_.settings.server));
  entry.least_mebibytes = (*hosted)->table_mebibytes;
  entry.suits_worker =
      (!request.builtin_only() ||
       std::ranges::none_of(header.agents(), IsSubmitted)) &&
      (own_worker || std::ranges::none_of(header.agents(), NeedsOwnWorker)) &&
      !elsewhere && std::ranges::all_of((*hosted)->runtimes, offered) &&
      // A worker of version 0.1 knows neither retired agents nor other caps.
      (request.has_capacity() ||
       (task.retired.empty() &&
        header.bot_mebibytes() + header.bot_cores() == 0));
  return entry;
}

absl::StatusOr<std::optional<work::Lease>> Dispatcher::Claim(
    Transaction& t, const storage::Task& task, const LeaseRequest& request,
    int mebibytes) {
  ASSIGN_OR_RETURN(const std::optional<storage::Job> job,
                   storage::ClaimJob(t, task.id));
  if (!job) return std::nullopt;
  work::Lease lease;
  storage::Job held = *job;
  if (task.submission.empty()) {
    ASSIGN_OR_RETURN(const auto hosted, board_.plans.Get(t, task.tournament));
    FillLease(*hosted, task, *job, request, mebibytes, lease);
    held = job->Slice(0, job->first_match + lease.fixtures_size() - 1);
  } else {
    RETURN_IF_ERROR(FillSubmissionLease(t, board_.settings, task, lease));
  }
  ASSIGN_OR_RETURN(const int64_t token, request.extend().empty()
                                            ? storage::AddLease(t, task.id)
                                            : TokenOfLease(request.extend()));
  lease.set_id(absl::StrCat(task.key(), "/", token));
  lease.set_owner(task.account());
  RETURN_IF_ERROR(storage::RemoveJob(t, *job));
  RETURN_IF_ERROR(storage::AddJob(t, task.id, held, token));
  RETURN_IF_ERROR(storage::AddJob(
      t, task.id, job->Slice(held.last_match + 1, job->last_match), 0));
  return lease;
}

absl::StatusOr<std::vector<storage::Task>> Dispatcher::Survey() {
  std::vector<storage::Task> tasks;
  std::vector<std::string> runtimes;
  RETURN_IF_ERROR(board_.database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(tasks, storage::ListTasks(t));
    ASSIGN_OR_RETURN(runtimes, storage::ListRuntimes(t));
    return absl::OkStatus();
  }));
  board_.plans.ForgetAllBut(tasks);
  std::vector<Scheduler::Task> entries(tasks.size());
  std::ranges::transform(tasks, entries.begin(), ToSchedule);
  const std::vector<int> order =
      Scheduler(entries, tasks.empty() ? 0 : tasks[0].now).Places();
  std::map<std::string, Place> places;
  for (size_t i = 0; i < tasks.size(); ++i) {
    if (order[i] == 0) continue;
    Place& place = places[tasks[i].key()] = {order[i]};
    if (tasks[i].failures > 0)
      place.waiting = absl::StrCat(
          "It will be tried again. The last attempt failed, since ",
          tasks[i].trouble);
    const auto hosted = board_.plans.Find(tasks[i].tournament);
    for (const std::string& runtime :
         hosted ? hosted->runtimes : std::set<std::string>()) {
      if (!Lists(runtimes, runtime))
        place.waiting = "No worker offers the runtime " + Quoted(runtime);
    }
  }
  const MutexLock lock(mutex_);
  places_.swap(places);
  return tasks;
}

}  // namespace unoref
