#include "referee/service/jobs/director.h"

#include "referee/platform/text/display.h"
#include "referee/play/log/memory_folder.h"
#include "referee/play/tournament/match_queue.h"
#include "referee/service/jobs/ladder_results.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "storage/chunks.h"

namespace unoref {

namespace {

using std::chrono::steady_clock;

constexpr int kDealsPerJob = 2048;

}  // namespace

void Director::Follow(const std::vector<storage::Task>& tasks) {
  std::map<int64_t, std::shared_ptr<Following>> followed;
  for (const storage::Task& task : tasks) {
    if (task.tournament.empty() || (!task.damage.empty() && !task.cancelled))
      continue;
    const auto known = followed_.find(task.id);
    const auto following = followed[task.id] =
        known != followed_.end() ? known->second
                                 : std::make_shared<Following>();
    if (following->busy) continue;
    const double now = task.now;
    const bool report_due =
        task.reported < task.finished && now >= following->report_due;
    const bool current = following->state &&
                         following->finished >= task.finished &&
                         !task.cancelled && !report_due;
    if (current || now < following->retry_at) continue;
    following->busy = true;
    run_([this, task, following] {
      absl::Status status = Step(task, *following);
      if (absl::IsDataLoss(status)) status = NoteDamage(task, status);
      if (!status.ok()) {
        LogTrouble(At("tournament " + task.tournament, status));
        // The tournament may have taken some results of an arrival, and not the
        // rest.
        following->state.reset();
        following->retry_at = task.now + 0.25;
      }
      following->busy = false;
      // More may have arrived meanwhile.
      if (status.ok()) board_.tasks_changed.Notify();
    });
  }
  followed_.swap(followed);
}

absl::Status Director::Step(const storage::Task& task, Following& following) {
  if (!following.state || !task.damage.empty()) {
    absl::StatusOr<RunState> state =
        board_.database.Fetch(LoadRun, task.tournament);
    if (!task.damage.empty() && absl::IsDataLoss(state.status()))
      return End(task, std::nullopt);
    ASSIGN_OR_RETURN(following.state, std::move(state));
    following.finished = 0;
  }
  // One that is cancelled for its damage shows no results.
  if (task.damage.empty()) RETURN_IF_ERROR(CountArrivals(task, following));
  if (task.cancelled || following.state->tournament->complete())
    return End(task, std::exchange(following.state, {}));
  RETURN_IF_ERROR(AddJobs(task, *following.state->tournament));
  return StoreReport(task, following);
}

absl::Status Director::CountArrivals(const storage::Task& task,
                                     Following& following) {
  Tournament& tournament = *following.state->tournament;
  const auto results_of = [&](const storage::Arrival& arrival)
      -> absl::StatusOr<std::vector<MatchResult>> {
    if (!arrival.results.empty()) return DecodeResults(arrival.results);
    ASSIGN_OR_RETURN(auto chunk,
                     board_.database.Fetch(storage::NextChunk, task.tournament,
                                           arrival.first_match - 1));
    return ReplayChunk(tournament.plan(),
                       chunk ? std::move(chunk->frames) : "");
  };
  while (following.finished < task.finished) {
    ASSIGN_OR_RETURN(const auto arrivals,
                     board_.database.Fetch(storage::ReadArrivals, task.id,
                                           following.finished));
    // Another server has ended it.
    if (arrivals.empty()) break;
    for (const storage::Arrival& arrival : arrivals) {
      ASSIGN_OR_RETURN(std::vector<MatchResult> results, results_of(arrival));
      following.finished += std::ssize(results);
      if (following.finished != arrival.finished)
        return absl::DataLossError(absl::StrCat("matches are missing from ",
                                                arrival.first_match, " on"));
      for (MatchResult& result : results) {
        const int match = result.fixture.match;
        if (!tournament.Check(result.fixture).ok() ||
            tournament.Recorded(match - 1))
          return absl::DataLossError(
              absl::StrCat("match ", match, " is not the schedule's"));
        tournament.Record(std::move(result));
      }
    }
  }
  return absl::OkStatus();
}

absl::Status Director::AddJobs(const storage::Task& task,
                               const Tournament& tournament) {
  // Until then it would add only a few matches at a time.
  if (task.scheduled - tournament.frontier() > kMaxMatchesAhead / 2)
    return absl::OkStatus();
  MatchQueue queue(tournament, task.scheduled);
  std::vector<storage::Job> jobs;
  for (std::vector<Fixture> next;
       !(next = queue.Take(kDealsPerJob * tournament.plan().deal_size()))
            .empty();) {
    jobs.push_back(
        {0, next.front().match, next.back().match, EncodeSeatings(next)});
  }
  if (jobs.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(board_.database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(auto now, storage::LockTask(t, task.id));
    if (!now || now->cancelled || !now->damage.empty() ||
        now->scheduled >= queue.next())
      return absl::OkStatus();
    // Another server may have added the first of them.
    for (const storage::Job& job : jobs)
      RETURN_IF_ERROR(storage::AddJob(
          t, task.id, job.Slice(now->scheduled + 1, job.last_match), 0));
    now->scheduled = queue.next();
    return storage::UpdateTask(t, *now);
  }));
  board_.jobs_added.Notify();
  return absl::OkStatus();
}

absl::Status Director::StoreReport(const storage::Task& task,
                                   Following& following) {
  const auto began = steady_clock::now();
  if (task.reported >= following.finished || task.now < following.report_due)
    return absl::OkStatus();
  const Report report = MakeHostedReport(*following.state);
  // Rating a large field takes a while.
  following.report_due =
      task.now +
      std::max(20 * std::chrono::duration<double>(steady_clock::now() - began)
                        .count(),
               0.5);
  return board_.database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(auto now, storage::LockTask(t, task.id));
    if (!now || now->reported >= following.finished) return absl::OkStatus();
    now->reported = following.finished;
    RETURN_IF_ERROR(storage::UpdateTask(t, *now));
    return storage::ReplaceReport(t, task.tournament, report);
  });
}

// It has no state if even its run file is damaged.
absl::Status Director::End(const storage::Task& task,
                           std::optional<RunState> state) {
  const std::string& id = task.tournament;
  ASSIGN_OR_RETURN(std::string run_file,
                   board_.database.Fetch(storage::ReadRunFile, id));
  ASSIGN_OR_RETURN(const auto played,
                   board_.database.Fetch(storage::ReadPlayed, id));
  MemoryFolder folder(kRunFile, std::move(run_file));
  const bool complete = state && state->tournament->complete();
  Report report;
  if (state) {
    state->tournament->CountStragglers();
    RETURN_IF_ERROR(state->file.RecordTime(folder, played));
    if (complete)
      RETURN_IF_ERROR(
          state->file.RecordEnd(folder, state->tournament->matches_hash()));
    report = MakeHostedReport(*state);
  }
  ASSIGN_OR_RETURN(
      const bool ended,
      board_.database.Fetch([&](Transaction& t) -> absl::StatusOr<bool> {
        ASSIGN_OR_RETURN(const auto now, storage::LockTask(t, task.id));
        if (!now) return false;
        report.mutable_notices()->Add(now->notices.begin(), now->notices.end());
        if (!now->damage.empty())
          report.add_notices("It is cancelled, since " + now->damage);
        RETURN_IF_ERROR(storage::RemoveTask(t, task.id));
        RETURN_IF_ERROR(
            storage::EndTournament(t, id,
                                   complete ? api::Tournament::STATE_COMPLETE
                                            : api::Tournament::STATE_CANCELLED,
                                   folder.bytes(kRunFile), report));
        if (complete && task.ladder)
          RETURN_IF_ERROR(
              AddLadderResults(t, task.contest, *state->tournament));
        return true;
      }));
  if (ended) Log(complete ? "completed" : "cancelled", {{"tournament", id}});
  board_.task_ended.Notify();
  return absl::OkStatus();
}

absl::Status Director::NoteDamage(const storage::Task& task,
                                  const absl::Status& damage) {
  const std::string text =
      Printable(absl::StrCat("the log of tournament ", task.tournament,
                             " is damaged: ", damage.message()));
  LogTrouble(absl::DataLossError(text));
  return board_.database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(auto now, storage::LockTask(t, task.id));
    if (!now) return absl::OkStatus();
    now->damage = text;
    // Nobody would come to cancel one of the ladder's.
    now->cancelled = now->cancelled || now->ladder;
    RETURN_IF_ERROR(storage::RemoveJobs(t, task.id));
    return storage::UpdateTask(t, *now);
  });
}

}  // namespace unoref
