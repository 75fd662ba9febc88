#include "referee/service/worker/session.h"

#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/invariant.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"

namespace unoref {
namespace {

constexpr size_t kReportSize = size_t{1} << 20;
constexpr size_t kMaxNoteBytes = size_t{1} << 20;
constexpr int64_t kOutputTail = int64_t{32} << 10;

std::set<int> AgentsOf(const work::Lease& lease) {
  std::set<int> agents;
  for (const auto& fixture : lease.fixtures()) {
    agents.insert(fixture.agents().begin(), fixture.agents().end());
  }
  return agents;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Session>> Session::Make(
    const work::Lease& lease) {
  ASSIGN_OR_RETURN(auto plan, Plan::Make(lease.header()));
  return std::unique_ptr<Session>(new Session(lease, std::move(plan)));
}

Session::Session(const work::Lease& lease, std::unique_ptr<const Plan> plan)
    : tournament_(lease.tournament()),
      plan_(std::move(plan)),
      agents_(AgentsOf(lease)) {
  const bool all = builtin_only() || plan_->agents() <= kMaxAgentsUp;
  for (int agent = 0; all && agent < plan_->agents(); ++agent)
    agents_.insert(agent);
}

bool Session::CanPlay(const work::Lease& lease) const {
  return lease.tournament() == tournament_ &&
         lease.header().secret() == plan_->header.secret() &&
         std::ranges::includes(agents_, AgentsOf(lease));
}

absl::Status Session::Play(const work::Lease& lease, BuildCache& cache,
                           LeaseServer& server) {
  if (!driver_) RETURN_IF_ERROR(StartAgents(cache, server));
  for (const auto& given : lease.fixtures()) {
    upcoming_.push_back(
        {.match = given.match(), .deal = given.deal(), .agents = {}});
    for (const int agent : given.agents())
      upcoming_.back().agents.push_back(agent);
  }
  {
    const MutexLock lock(mutex_);
    for (const Fixture& fixture : upcoming_) records_[fixture.match] = {};
  }
  for (unfinished_ = lease.fixtures_size(); unfinished_ > 0; driver_->Play()) {
    driver_->Listen();
    // The agents may be going down with us, which is no fault of theirs.
    if (stopped_) return absl::CancelledError();
    RETURN_IF_ERROR(launcher_.status());
  }
  return absl::OkStatus();
}

absl::StatusOr<Spec> Session::Prepare(int agent, BuildCache& cache,
                                      LeaseServer& server) {
  const stored::Agent& entry = plan_->header.agents(agent);
  if (!agents_.contains(agent)) return ParseSpec("builtin:random", "/");
  if (entry.version() > 0) {
    ASSIGN_OR_RETURN(BuildCache::Built built,
                     cache.Get(HostedName(entry), entry.content_hash(),
                               [&] { return server.Download(entry.spec()); }));
    holds_.push_back(std::move(built.hold));
    return std::move(built.spec);
  }
  ASSIGN_OR_RETURN(Spec spec, ParseSpec(entry.spec(), "/"));
  if (!spec.command.empty()) return BadInput("a worker runs no command");
  return spec;
}

absl::Status Session::StartAgents(BuildCache& cache, LeaseServer& server) {
  std::vector<Endpoint> endpoints;
  for (int agent = 0; agent < plan_->agents() && !stopped_; ++agent) {
    const absl::StatusOr<Spec> spec = Prepare(agent, cache, server);
    // Its output is its owner's, so only the first line may be told.
    if (const absl::string_view error = spec.status().message(); !spec.ok()) {
      return {spec.status().code(),
              absl::StrCat(plan_->name(agent), ": ",
                           error.substr(0, error.find('\n')))};
    }

    endpoints.push_back({*spec, ""});
    if (spec->command.empty()) continue;
    ASSIGN_OR_RETURN(outputs_[agent].file, MakeMemoryFile());
    endpoints.back().output_path = outputs_[agent].file.path();
  }
  if (stopped_) return absl::CancelledError();
  ASSIGN_OR_RETURN(launcher_, AgentLauncher::Make(std::move(endpoints)));
  const Timing timing = plan_->timing();
  // Under --strict, each bot that is thinking has a core.
  const Driver::Settings settings = {
      .entrants = launcher_.entrants(),
      .timing = timing,
      .concurrency = builtin_only()  ? 1
                     : timing.strict ? CoreCount()
                                     : 0,
      .max_note_bytes = kMaxNoteBytes / plan_->deal_size()};
  driver_ = std::make_unique<Driver>(plan_->setup, settings, clock_,
                                     launcher_.network(),
                                     static_cast<MatchSource&>(*this));
  const absl::Status started =
      launcher_.AwaitStart(driver_->agents(), [&] { return !stopped_; });
  if (stopped_) return absl::CancelledError();
  RETURN_IF_ERROR(started);
  for (int agent = 0; agent < plan_->agents(); ++agent) {
    const AgentSupervisor* supervisor = driver_->agents().supervisor(agent);
    if (supervisor != nullptr && supervisor->start_failure()) {
      Notice({agent, "did not start, and is retired: it " +
                         *supervisor->start_failure()});
    }
  }
  return absl::OkStatus();
}

std::unique_ptr<Table> Session::NextTable() {
  if (upcoming_.empty()) return nullptr;
  auto table = std::make_unique<Table>(plan_->setup, upcoming_.front());
  upcoming_.pop_front();
  return table;
}

void Session::Store(int match, absl::string_view frame,
                    std::optional<MatchResult> result) {
  if (result) --unfinished_;
  const MutexLock lock(mutex_);
  Record& record = records_[match];
  INVARIANT(!record.result);
  absl::StrAppend(&record.frames, frame);
  record.result = std::move(result);
}

// Notices are public at once, and a bot's own words may tell of cards that are
// in play. Those are its note, and anything in brackets.
void Session::Notice(AgentNotice notice) {
  if (const size_t open = notice.text.find(" ("); open != std::string::npos) {
    notice.text.erase(open, notice.text.rfind(')') + 1 - open);
  }
  const MutexLock lock(mutex_);
  notices_.push_back(
      absl::StrCat("Agent ", plan_->name(notice.agent), " ", notice.text));
}

std::vector<MatchResult> Session::TakeFinished(
    work::ReportMatchesRequest& report) {
  const MutexLock lock(mutex_);
  for (const std::string& notice : std::exchange(notices_, {})) {
    report.add_notices(Printable(notice));
  }
  std::vector<MatchResult> results;
  while (!records_.empty() && report.frames().size() < kReportSize) {
    const auto end = std::next(records_.begin(), plan_->deal_size());
    const auto over = [](const auto& entry) {
      return entry.second.result.has_value();
    };
    if (!std::all_of(records_.begin(), end, over)) break;
    for (auto entry = records_.begin(); entry != end;
         entry = records_.erase(entry)) {
      *report.mutable_frames() += entry->second.frames;
      results.push_back(*std::move(entry->second.result));
    }
  }
  return results;
}

void Session::AddOutputs(work::ReportMatchesRequest& report) {
  for (auto& [agent, output] : outputs_) {
    const int64_t size = lseek(output.file.get(), 0, SEEK_END);
    if (std::exchange(output.reported, size) == size) continue;
    work::ReportMatchesRequest::Output& added = *report.add_outputs();
    added.set_agent(agent);
    added.set_text(ReadEnd(output.file.get(), kOutputTail));
  }
}

}  // namespace unoref
