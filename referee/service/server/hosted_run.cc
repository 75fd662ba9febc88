#include "referee/service/server/hosted_run.h"

#include "absl/cleanup/cleanup.h"
#include "referee/platform/system/invariant.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/log/memory_folder.h"
#include "referee/play/tournament/names.h"
#include "referee/service/server/ladder_results.h"
#include "referee/service/server/telemetry.h"
#include "referee/service/worker/session.h"
#include "storage/agents.h"
#include "storage/users.h"

namespace unoref {
namespace {

constexpr Duration kLeaseTime = std::chrono::seconds(10);
constexpr int kMinBuiltinLease = 8;
constexpr int kMinTimedLease = 2;
constexpr int kMaxLease = 4096;
constexpr size_t kMaxNotices = 100;
constexpr size_t kMaxNoticeSize = 500;
constexpr size_t kMaxOutputSize = size_t{64} << 10;

}  // namespace

absl::StatusOr<std::shared_ptr<HostedRun>> HostedRun::Load(
    Database& database, const Clock& clock, const api::Tournament& about) {
  ASSIGN_OR_RETURN(std::string run_file,
                   database.Fetch(storage::ReadRunFile, about.id()));
  ASSIGN_OR_RETURN(RunState state, ReadStoredRun(run_file));
  std::shared_ptr<HostedRun> run(new HostedRun(
      database, clock, about, std::move(run_file), std::move(state)));
  RETURN_IF_ERROR(run->ReadChunks());
  return run;
}

absl::Status HostedRun::Abandon(Database& database, api::Tournament about,
                                const absl::Status& damage) {
  about.set_state(api::Tournament::STATE_CANCELLED);
  RETURN_IF_ERROR(database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(const std::string run_file,
                     storage::ReadRunFile(t, about.id()));
    const absl::StatusOr<RunState> state = ReadStoredRun(run_file);
    Report last = state.ok() ? MakeHostedReport(*state, {}) : Report();
    last.add_notices("It is cancelled, since " + Printable(damage.message()));
    return storage::EndTournament(t, about, run_file, last).status();
  }));
  Log("cancelled", {{"tournament", about.id()}});
  return absl::OkStatus();
}

HostedRun::HostedRun(Database& database, const Clock& clock,
                     const api::Tournament& about, std::string run_file,
                     RunState state)
    : database_(database),
      clock_(clock),
      id_(about.id()),
      ladder_(about.origin() == api::Tournament::ORIGIN_LADDER),
      run_file_(std::move(run_file)),
      plan_(*state.plan),
      about_(about),
      state_(std::move(state)),
      queue_(*state_.tournament) {}

absl::Status HostedRun::ReadChunks() {
  const MutexLock lock(mutex_);
  Tournament& tournament = *state_.tournament;
  ASSIGN_OR_RETURN(played_, database_.Fetch(storage::ReadPlayed, id_));
  ASSIGN_OR_RETURN(bytes_, ReplayChunks(database_, id_, tournament));
  return tournament.complete() ? End(api::Tournament::STATE_COMPLETE)
                               : absl::OkStatus();
}

std::optional<work::Lease> HostedRun::Lease(int matches) {
  const MutexLock lock(mutex_);
  const Duration now = clock_.Now();
  for (auto held = leases_.begin(); held != leases_.end();) {
    if (now - held->second.renewed <= kLeaseTime) {
      ++held;
    } else {
      queue_.PutBack(held->second.next - 1, held->second.last);
      held = leases_.erase(held);
    }
  }
  if (over_) return std::nullopt;
  const Tournament& tournament = *state_.tournament;
  // Leaves some for other workers, and starts no more agents than one may.
  const bool timed = !AllBuiltin(plan().header);
  matches =
      std::clamp(std::min(matches, (tournament.size() - queue_.next()) / 4),
                 timed ? kMinTimedLease : kMinBuiltinLease, kMaxLease);
  if (timed && plan().agents() > kMaxAgentsUp) {
    matches = kMaxAgentsUp / plan().schedule().seats();
  }
  const int deal = plan().deal_size();
  const std::vector<Fixture> fixtures =
      queue_.Take(std::max(matches / deal, 1) * deal);
  if (fixtures.empty()) return std::nullopt;
  INVARIANT(fixtures.size() % deal == 0);
  work::Lease lease;
  lease.set_id(id_ + "/" + RandomId());
  lease.set_tournament(id_);
  *lease.mutable_header() = plan().header;
  for (const Fixture& fixture : fixtures) {
    work::Lease::Fixture& added = *lease.add_fixtures();
    added.set_match(fixture.match);
    added.set_deal(fixture.deal);
    added.mutable_agents()->Add(fixture.agents.begin(), fixture.agents.end());
  }
  leases_[lease.id()] = {fixtures.front().match, fixtures.back().match, now};
  return lease;
}

absl::Status HostedRun::Accept(const work::ReportMatchesRequest& report,
                               std::vector<MatchResult> results) {
  const MutexLock lock(mutex_);
  const auto found = leases_.find(report.lease());
  if (over_ || found == leases_.end()) return LeaseEnded();
  Held& held = found->second;
  const int count = static_cast<int>(results.size());
  if (count > 0 && results.back().fixture.match < held.next)
    return absl::OkStatus();
  if (count % plan().deal_size() != 0 || held.next + count - 1 > held.last) {
    return BadInput("the report is not of the lease's next whole deals");
  }
  for (int due = held.next; const MatchResult& result : results) {
    if (result.fixture.match == due++ &&
        state_.tournament->Check(result.fixture).ok())
      continue;
    return absl::DataLossError(absl::StrCat("match ", result.fixture.match,
                                            " is not the schedule's match ",
                                            due - 1));
  }
  for (const std::string& notice : report.notices()) {
    if (notices_.size() >= kMaxNotices ||
        std::ranges::count(notices_, notice) > 0)
      continue;
    notices_.push_back(Printable(Shortened(notice, kMaxNoticeSize)));
    Log("notice", {{"tournament", id_}, {"text", notices_.back()}});
  }
  CountTime(held.renewed);
  if (const absl::Status stored = Store(report, std::move(results));
      !stored.ok()) {
    LogTrouble(At("tournament " + id_, stored));
    over_ = true;
    return LeaseEnded();
  }
  held = {held.next + count, held.last, clock_.Now()};
  // A lease that is used up stays until it expires, in case a report is
  // repeated.
  if (report.release()) {
    queue_.PutBack(held.next - 1, held.last);
    leases_.erase(found);
  }
  return absl::OkStatus();
}

absl::Status HostedRun::Store(const work::ReportMatchesRequest& report,
                              std::vector<MatchResult> results) {
  if (results.empty() && report.outputs().empty()) return absl::OkStatus();
  const std::chrono::microseconds played = played_;
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) {
    for (const auto& output : report.outputs()) {
      if (output.agent() < 0 || output.agent() >= plan().agents()) continue;
      const stored::Agent& agent = plan().header.agents(output.agent());
      RETURN_IF_ERROR(
          storage::SetRunOutput(t, HostedName(agent), agent.version(),
                                output.text().substr(0, kMaxOutputSize)));
    }
    if (results.empty()) return absl::OkStatus();
    return StoreChunk(t, id_, plan(), results, report.frames(), played);
  }));
  CountStored(std::ssize(results), std::ssize(report.frames()));
  bytes_ += std::ssize(report.frames());

  for (MatchResult& result : results)
    state_.tournament->Record(std::move(result));

  return state_.tournament->complete() ? End(api::Tournament::STATE_COMPLETE)
                                       : absl::OkStatus();
}

absl::Status HostedRun::CancelIfOver(int mebibytes) {
  const MutexLock lock(mutex_);
  if (over_ || bytes_ <= int64_t{mebibytes} << 20 ||
      about_.owner() == storage::kAdministrator)
    return absl::OkStatus();
  notices_.push_back(
      absl::StrCat("It is cancelled, since its log alone is past the limit of ",
                   WithCommas(mebibytes), " MiB"));
  return End(api::Tournament::STATE_CANCELLED);
}

absl::Status HostedRun::Cancel() {
  const MutexLock lock(mutex_);
  if (over_) return BeingLoaded();
  state_.tournament->CountStragglers();
  return End(api::Tournament::STATE_CANCELLED);
}

absl::Status HostedRun::End(api::Tournament::State state) {
  // Only then, or the scheduler would load it again while it is still running.
  const absl::Cleanup mark_over = [&] { over_ = true; };
  const bool complete = state == api::Tournament::STATE_COMPLETE;
  MemoryFolder folder(kRunFile, run_file_);
  RETURN_IF_ERROR(state_.file.RecordTime(folder, played_));
  if (complete)
    RETURN_IF_ERROR(
        state_.file.RecordEnd(folder, state_.tournament->matches_hash()));
  about_.set_state(state);
  const Report last = MakeHostedReport(state_, notices_);
  RETURN_IF_ERROR(
      database_.Transact([&](Transaction& t) ABSL_EXCLUSIVE_LOCKS_REQUIRED(
                             mutex_) -> absl::Status {
        ASSIGN_OR_RETURN(
            const bool ended,
            storage::EndTournament(t, about_, folder.bytes(kRunFile), last));
        if (!ended || !complete || !ladder_) return absl::OkStatus();
        return AddLadderResults(t, *state_.tournament);
      }));
  Log(complete ? "completed" : "cancelled", {{"tournament", id_}});
  return absl::OkStatus();
}

Report HostedRun::Results() {
  const MutexLock lock(mutex_);
  // Rating a large field takes a while, and play waits for it.
  if (const Duration began = clock_.Now(); !report_ || began >= report_due_) {
    report_ = MakeHostedReport(state_, notices_);
    report_due_ = began + 20 * (clock_.Now() - began);
  }
  return *report_;
}

std::vector<std::string> HostedRun::notices() const {
  const MutexLock lock(mutex_);
  return notices_;
}

// The time in which any lease was being played.
void HostedRun::CountTime(Duration since) {
  const Duration from = std::max(since, counted_until_);
  counted_until_ = clock_.Now();
  played_ += duration_cast<std::chrono::microseconds>(counted_until_ - from);
}

}  // namespace unoref
