#include "referee/service/worker/session.h"

#include <algorithm>

#include "absl/strings/str_join.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/invariant.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"
#include "referee/service/worker/search_thread.h"

namespace unoref {

namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxNoteBytes = size_t{1} << 20;
constexpr int64_t kOutputTail = int64_t{32} << 10;
constexpr int kMaxBuiltinThreads = 16;

// Under --strict, no match begins for an agent with this many decisions to
// make. Its tables would only pile up, and none of them end.
constexpr int kMaxBacklog = 2;
// The matches that may wait for slow agents, while it takes more for the rest.
constexpr int kMaxHeldUp = 1024;
// A deal that ends before an earlier one waits this long, to be stored with it.
constexpr Duration kWaitForEarlier = 1s;

}  // namespace

Session::Session(HeldLease& held, std::unique_ptr<const Plan> plan)
    : held_(held),
      plan_(std::move(plan)),
      builtin_(AllBuiltin(plan_->header)),
      counting_since_(clock_.Now()) {
  Add(held.lease);
  const std::string& owner = held.lease.owner();
  // A user's lease may be waiting for the same build, so that is not left till
  // last.
  CorePool::Claim* const builder =
      owner.empty() ? &claims_.emplace_back(held.cores, owner,
                                            CoreShares::Kind::kSubmission)
                    : nullptr;
  // As in a local run, built-in bots have a driver for each core.
  for (int i = builtin_ ? std::min(held.cores.size(), kMaxBuiltinThreads) : 1;
       i > 0; --i) {
    CorePool::Claim& claim = claims_.emplace_back(
        held.cores, owner,
        owner.empty() ? CoreShares::Kind::kLadder : CoreShares::Kind::kMatches,
        builtin_ ? 1 : plan_->header.bot_cores());
    threads_.emplace_back([this, &claim, builder] {
      const absl::Status status =
          Play(claim, builder != nullptr ? *builder : claim);
      claim.Renew(0, 0);
      const MutexLock lock(mutex_);
      status_.Update(status);
      changed_.Notify();
    });
  }
}

void Session::Stop() {
  for (CorePool::Claim& claim : claims_) claim.Cancel();
  {
    const MutexLock lock(mutex_);
    added_.notify_all();
  }
  threads_.clear();
}

void Session::Drain() {
  const MutexLock lock(mutex_);
  std::map<int, int> waiting;  // Matches, by deal.
  for (const Fixture& fixture : upcoming_) ++waiting[fixture.deal];
  std::erase_if(upcoming_, [&](const Fixture& fixture) {
    return waiting[fixture.deal] == plan_->deal_size();
  });
  for (const auto& [deal, matches] : waiting) {
    if (matches < plan_->deal_size()) continue;
    records_.erase(records_.find((deal - 1) * matches + 1),
                   records_.upper_bound(deal * matches));
  }
}

void Session::Add(const work::Lease& more) {
  const MutexLock lock(mutex_);
  for (const auto& given : more.fixtures()) {
    Fixture& fixture =
        upcoming_.emplace_back(Fixture{given.match(), given.deal(), {}});
    for (const int agent : given.agents()) fixture.agents.push_back(agent);
    INVARIANT(!records_.contains(fixture.match));
    records_[fixture.match] = {};
  }
  blocked_until_ = {};
  held_up_ = false;
  added_.notify_all();
}

absl::Status Session::Play(CoreClaim& claim, CoreClaim& for_builds) {
  std::vector<Descriptor> holds;
  ASSIGN_OR_RETURN(auto endpoints, BuildAgents(for_builds, holds));
  ASSIGN_OR_RETURN(const auto launcher,
                   AgentLauncher::Make(std::move(endpoints), &claim));
  const Timing timing = plan_->timing();
  Driver::Settings settings = {
      .agents = {launcher.entrants(), timing, &claim},
      .concurrency = builtin_        ? 1
                     : timing.strict ? std::max(held_.lease.agents_size(),
                                                4 * held_.cores.size())
                                     : 0,
      .max_note_bytes = kMaxNoteBytes / plan_->deal_size()};
  std::optional<SearchThread> search;
  if (!builtin_ && DivideAgents(settings.agents.entrants, 1)) {
    settings = search
                   .emplace(plan_->setup, settings, clock_, *launcher.network(),
                            static_cast<MatchSource&>(*this))
                   .settings();
  }
  Driver driver(plan_->setup, settings, clock_, launcher.network(),
                static_cast<MatchSource&>(*this));
  if (!builtin_) agents_ = &driver.agents();
  RETURN_IF_ERROR(launcher.AwaitStart(driver.agents()));
  for (const int agent : driver.agents().TakeFailedStarts()) {
    Notice(
        {agent,
         "did not start, and is retired: it " +
             driver.agents().supervisor(agent)->start_failure().value_or("")});
  }
  for (bool playing = false;; playing = driver.Play()) {
    if (!playing) AwaitMatches(claim);
    driver.Listen();
    RETURN_IF_ERROR(launcher.status());
    held_.mebibytes =
        std::max(held_.lease.mebibytes(), launcher.PeakMebibytes());
  }
}

absl::StatusOr<std::vector<Endpoint>> Session::BuildAgents(
    CoreClaim& claim, std::vector<Descriptor>& holds) {
  // Any that this lease does not need counts as retired.
  std::vector<Endpoint> endpoints(
      plan_->agents(), {.spec = {}, .output_path = "", .retired = true});
  std::vector<std::string> failures;
  for (const int agent : held_.lease.agents()) {
    if (std::ranges::count(held_.lease.retired(), agent) > 0) continue;
    absl::StatusOr<Spec> spec = BuildAgent(agent, claim, holds);
    // Any other failure is the worker's.
    if (!absl::IsInvalidArgument(spec.status())) RETURN_IF_ERROR(spec.status());
    const MutexLock lock(mutex_);
    if (const absl::string_view error = spec.status().message(); !spec.ok()) {
      // Its output is its owner's, so only the first line may be told to all.
      failures.push_back(absl::StrCat(plan_->name(agent), " did not build (",
                                      error.substr(0, error.find('\n')), ")"));
      broken_.push_back(agent);
    } else if (endpoints[agent] = {*spec, ""}; spec->command.empty()) {
      continue;
    }
    ASSIGN_OR_RETURN(outputs_[agent].file, MakeMemoryFile());
    endpoints[agent].output_path = outputs_[agent].file.path();
    if (!spec.ok())
      outputs_[agent].file.Write(absl::StrCat(spec.status().message(), "\n"));
  }
  const MutexLock lock(mutex_);
  playing_ = failures.empty();
  if (playing_) return endpoints;
  return BadInput(absl::StrJoin(failures, "; "));
}

absl::StatusOr<Spec> Session::BuildAgent(int agent, CoreClaim& claim,
                                         std::vector<Descriptor>& holds) const {
  if (claim.cancelled()) return absl::CancelledError();
  const stored::Agent& entry = plan_->header.agents(agent);
  if (entry.version() == 0) {
    ASSIGN_OR_RETURN(Spec spec, ParseSpec(entry.spec(), "/"));
    if (!spec.command.empty()) return BadInput("a worker runs no command");
    return spec;
  }
  api::DownloadAgentRequest request;
  request.set_agent(entry.spec());
  BuildCache::Built built;
  RETURN_IF_ERROR(
      held_.cache.Get({HostedName(entry), entry.content_hash(),
                       [&] { return held_.server.Download(request); },
                       held_.resources(), &claim},
                      built));
  holds.push_back(std::move(built.hold));
  return std::move(built.spec);
}

void Session::AwaitMatches(CoreClaim& claim) {
  const MutexLock lock(mutex_);
  blocked_until_ = {};
  if (upcoming_.empty()) claim.Renew(0, 0);
  while (upcoming_.empty() && !claim.cancelled()) added_.wait(mutex_);
}

bool Session::CanBegin(const Fixture& fixture) const {
  return builtin_ || !plan_->header.strict() ||
         std::ranges::none_of(fixture.agents, [&](int agent) {
           const AgentSupervisor* supervisor = agents_->supervisor(agent);
           return supervisor != nullptr && supervisor->backlog() >= kMaxBacklog;
         });
}

std::unique_ptr<Table> Session::NextTable() {
  MutexLock lock(mutex_);
  if (upcoming_.empty() || (!builtin_ && clock_.Now() < blocked_until_))
    return nullptr;
  const bool was_content = Wanted() == 0;
  const auto next = std::ranges::find_if(
      upcoming_, [&](const Fixture& fixture) { return CanBegin(fixture); });
  std::optional<Fixture> fixture;
  if (next == upcoming_.end()) {
    blocked_until_ = clock_.Now() + 5ms;
    // Unless some of the others can fill a table, more matches would not help.
    const auto unhurried =
        std::ranges::count_if(held_.lease.agents(), [&](int agent) {
          const AgentSupervisor* supervisor = agents_->supervisor(agent);
          return supervisor == nullptr || supervisor->backlog() == 0;
        });
    held_up_ = unhurried >= plan_->schedule().seats();
  } else {
    fixture = *next;
    upcoming_.erase(next);
    ++in_play_;
  }
  if (was_content && Wanted() > 0) changed_.Notify();
  lock.Unlock();
  return fixture ? std::make_unique<Table>(plan_->setup, *fixture) : nullptr;
}

// Enough for a short while, so that the rest is left for other workers.
int Session::Wanted() const {
  const Duration counted =
      std::max<Duration>(clock_.Now() - counting_since_, 20ms);
  const int enough = std::max(
      {static_cast<int>(ended_ * (builtin_ ? 500ms : 3000ms) / counted),
       in_play_, 2});
  const int waiting = static_cast<int>(upcoming_.size());
  if (2 * waiting < enough) return enough;
  return held_up_ && waiting < kMaxHeldUp ? std::max(enough, waiting) : 0;
}

void Session::Store(int match, absl::string_view frame,
                    std::optional<MatchResult> result) {
  const MutexLock lock(mutex_);
  Record& record = records_.at(match);
  INVARIANT(!record.result);
  absl::StrAppend(&record.frames, frame);
  if (!result) return;
  record.result = std::move(result);
  record.ended = clock_.Now();
  blocked_until_ = {};
  ++ended_;
  if (const Duration counted = record.ended - counting_since_; counted > 4s) {
    ended_ /= 2;
    counting_since_ += counted / 2;
  }
  const bool was_small = finished_bytes_ < kReportSize;
  finished_bytes_ += record.frames.size();
  if ((--in_play_ == 0 && upcoming_.empty()) ||
      (was_small && finished_bytes_ >= kReportSize))
    changed_.Notify();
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

Session::Progress Session::progress() const {
  const MutexLock lock(mutex_);
  return {static_cast<int>(upcoming_.size()) + in_play_,
          Wanted(),
          finished_bytes_,
          in_play_ > 0 || ended_ > 0,
          status_,
          broken_};
}

std::vector<MatchResult> Session::TakeFinished(
    work::ReportMatchesRequest& report) {
  const MutexLock lock(mutex_);
  const Duration old =
      status_.ok() ? clock_.Now() - kWaitForEarlier : Duration::max();
  const auto over = [](const auto& entry) {
    return entry.second.result.has_value();
  };
  std::vector<MatchResult> results;
  for (auto deal = records_.begin();
       deal != records_.end() && report.frames().size() < kReportSize;) {
    const auto end = std::next(deal, plan_->deal_size());
    const bool follows =
        results.empty() ? deal == records_.begin() || deal->second.ended <= old
                        : deal->first == results.back().fixture.match + 1;
    if (!follows || !std::all_of(deal, end, over)) {
      if (!results.empty()) break;
      deal = end;
      continue;
    }
    for (; deal != end; deal = records_.erase(deal)) {
      *report.mutable_frames() += deal->second.frames;
      finished_bytes_ -= deal->second.frames.size();
      results.push_back(*std::move(deal->second.result));
    }
  }
  return results;
}

void Session::AddNews(work::ReportMatchesRequest& report) {
  Duration used{0};
  for (CorePool::Claim& claim : claims_) used += claim.TakeUsed();
  report.set_used_micros(used / 1us);
  const MutexLock lock(mutex_);
  report.set_playing(playing_);
  for (const std::string& notice : std::exchange(notices_, {}))
    report.add_notices(Printable(notice));
}

void Session::AddOutputs(work::ReportMatchesRequest& report) {
  const MutexLock lock(mutex_);
  for (auto& [agent, output] : outputs_) {
    const int64_t size = lseek(output.file.get(), 0, SEEK_END);
    if (std::exchange(output.reported, size) == size) continue;
    work::ReportMatchesRequest::Output& added = *report.add_outputs();
    added.set_agent(agent);
    added.set_text(ReadEnd(output.file.get(), kOutputTail));
  }
}

}  // namespace unoref
