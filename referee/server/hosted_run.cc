#include "referee/server/hosted_run.h"

#include "absl/cleanup/cleanup.h"
#include "referee/chance/secret.h"
#include "referee/log/memory_folder.h"
#include "referee/server/ladder_results.h"
#include "referee/server/telemetry.h"
#include "referee/text/display.h"
#include "referee/text/unicode.h"
#include "referee/tournament/names.h"
#include "referee/worker/session.h"
#include "storage/agents.h"
#include "storage/chunks.h"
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
  ASSIGN_OR_RETURN(std::string run_file, database.Fetch([&](Transaction& t) {
    return storage::ReadRunFile(t, about.id());
  }));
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
    storage::Snapshot last = state.ok() ? TakeSnapshot(about, *state, {})
                                        : storage::Snapshot{"{}", {}};
    last.result.add_notices("It is cancelled, since " +
                            Printable(damage.message()));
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
      about_(about),
      state_(std::move(state)) {}

absl::Status HostedRun::ReadChunks() {
  Tournament& tournament = *state_.tournament;
  ASSIGN_OR_RETURN(played_, database_.Fetch([&](Transaction& t) {
    return storage::ReadPlayed(t, id_);
  }));
  int after = 0;
  while (true) {
    ASSIGN_OR_RETURN(auto chunk, database_.Fetch([&](Transaction& t) {
      return storage::NextChunk(t, id_, after);
    }));
    Free({after + 1, chunk ? chunk->first_match - 1 : tournament.size(), {}});
    if (!chunk) break;
    bytes_ += std::ssize(chunk->frames);
    ASSIGN_OR_RETURN(auto results,
                     ReplayChunk(plan(), std::move(chunk->frames)));
    RETURN_IF_ERROR(CheckFixtures(results, chunk->first_match));
    for (MatchResult& result : results) tournament.Record(std::move(result));
    after = chunk->last_match;
  }
  return tournament.complete() ? End(api::Tournament::STATE_COMPLETE)
                               : absl::OkStatus();
}

std::optional<work::Lease> HostedRun::Lease(int matches) {
  const std::scoped_lock lock(mutex_);
  const Duration now = clock_.Now();
  std::erase_if(leases_, [&](const auto& entry) {
    const bool expired = now - entry.second.renewed > kLeaseTime;
    if (expired) Free(entry.second);
    return expired;
  });
  if (over_ || free_.empty()) return std::nullopt;
  const Tournament& tournament = *state_.tournament;
  const auto [first, run_end] = *free_.begin();
  // Leaves some for other workers, and starts no more agents than one may.
  const bool timed = !AllBuiltin(plan().header);
  matches = std::clamp(std::min(matches, (tournament.size() - first) / 4),
                       timed ? kMinTimedLease : kMinBuiltinLease, kMaxLease);
  if (timed && plan().agents() > kMaxAgentsUp) {
    matches = kMaxAgentsUp / plan().schedule().seats();
  }
  const int deal = plan().deal_size();
  const int end = std::min<int64_t>({first - 1 + std::max(matches, deal),
                                     run_end, tournament.format().seated(),
                                     tournament.frontier() + kMaxMatchesAhead});
  const int last = end / deal * deal;
  if (last < first) return std::nullopt;
  free_.erase(first);
  Free({last + 1, run_end, {}});

  work::Lease lease;
  lease.set_id(id_ + "/" + RandomId());
  lease.set_tournament(id_);
  *lease.mutable_header() = plan().header;
  for (int match = first; match <= last; ++match) {
    const Fixture fixture = *tournament.FixtureOf(match);
    work::Lease::Fixture& added = *lease.add_fixtures();
    added.set_match(match);
    added.set_deal(fixture.deal);
    added.mutable_agents()->Add(fixture.agents.begin(), fixture.agents.end());
  }
  leases_[lease.id()] = {first, last, now};
  return lease;
}

absl::Status HostedRun::Report(const work::ReportMatchesRequest& report,
                               std::vector<MatchResult> results) {
  const std::scoped_lock lock(mutex_);
  const auto found = leases_.find(report.lease());
  if (over_ || found == leases_.end()) return LeaseEnded();
  Held& held = found->second;
  const int count = static_cast<int>(results.size());
  if (count > 0 && results.back().fixture.match < held.next)
    return absl::OkStatus();
  if (count % plan().deal_size() != 0 || held.next + count - 1 > held.last) {
    return BadInput("the report is not of the lease's next whole deals");
  }
  RETURN_IF_ERROR(CheckFixtures(results, held.next));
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
  if (report.release()) Free(leases_.extract(found).mapped());
  return absl::OkStatus();
}

absl::Status HostedRun::CheckFixtures(absl::Span<const MatchResult> results,
                                      int first) const {
  for (const MatchResult& result : results) {
    if (state_.tournament->FixtureOf(first++) == result.fixture) continue;
    return absl::DataLossError(absl::StrCat("match ", result.fixture.match,
                                            " is not the schedule's match ",
                                            first - 1));
  }
  return absl::OkStatus();
}

absl::Status HostedRun::Store(const work::ReportMatchesRequest& report,
                              std::vector<MatchResult> results) {
  if (results.empty() && report.outputs().empty()) return absl::OkStatus();
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) {
    for (const auto& output : report.outputs()) {
      if (output.agent() < 0 || output.agent() >= plan().agents()) continue;
      const stored::Agent& agent = plan().header.agents(output.agent());
      RETURN_IF_ERROR(
          storage::SetRunOutput(t, HostedName(agent), agent.version(),
                                output.text().substr(0, kMaxOutputSize)));
    }
    if (results.empty()) return absl::OkStatus();
    return storage::AddChunk(t, id_, plan(), results, report.frames(), played_);
  }));
  CountStored(std::ssize(results), std::ssize(report.frames()));
  bytes_ += std::ssize(report.frames());
  const int size_before = state_.tournament->size();
  for (MatchResult& result : results)
    state_.tournament->Record(std::move(result));
  Free({size_before + 1, state_.tournament->size(), {}});
  return state_.tournament->complete() ? End(api::Tournament::STATE_COMPLETE)
                                       : absl::OkStatus();
}

absl::Status HostedRun::CancelIfOver(int mebibytes) {
  const std::scoped_lock lock(mutex_);
  if (over_ || bytes_ <= int64_t{mebibytes} << 20 ||
      about_.owner() == storage::kAdministrator)
    return absl::OkStatus();
  notices_.push_back(
      absl::StrCat("It is cancelled, since its log alone is past the limit of ",
                   WithCommas(mebibytes), " MiB"));
  return End(api::Tournament::STATE_CANCELLED);
}

absl::Status HostedRun::Cancel() {
  const std::scoped_lock lock(mutex_);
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
  const storage::Snapshot last = TakeSnapshot(about_, state_, notices_);
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(
        const bool ended,
        storage::EndTournament(t, about_, folder.bytes(kRunFile), last));
    if (!ended || !complete || !ladder_) return absl::OkStatus();
    return AddLadderResults(t, *state_.tournament);
  }));
  Log(complete ? "completed" : "cancelled", {{"tournament", id_}});
  return absl::OkStatus();
}

storage::Snapshot HostedRun::Snapshot() {
  const std::scoped_lock lock(mutex_);
  // Rating a large field takes a while, and play waits for it.
  if (const Duration began = clock_.Now();
      !snapshot_ || began >= snapshot_due_) {
    snapshot_ = TakeSnapshot(about_, state_, notices_);
    snapshot_due_ = began + 20 * (clock_.Now() - began);
  }
  return *snapshot_;
}

std::vector<std::string> HostedRun::notices() const {
  const std::scoped_lock lock(mutex_);
  return notices_;
}

void HostedRun::Free(const Held& held) {
  if (held.next <= held.last) free_[held.next] = held.last;
}

// The time in which any lease was being played.
void HostedRun::CountTime(Duration since) {
  const Duration from = std::max(since, counted_until_);
  counted_until_ = clock_.Now();
  played_ += duration_cast<std::chrono::microseconds>(counted_until_ - from);
}

}  // namespace unoref
