#include "referee/cli/local/play.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <deque>
#include <filesystem>
#include <optional>
#include <set>
#include <thread>

#include "referee/agents/transport/agent_launcher.h"
#include "referee/cli/local/notice_printer.h"
#include "referee/cli/local/progress.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/status.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/text/display.h"
#include "referee/play/match/person.h"

namespace unoref {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kCommitInterval(100);
// A person sees a move only once it is on the disk, and may sit for hours.
constexpr milliseconds kPersonsCommitInterval(10);
constexpr seconds kTimeInterval(1);
constexpr seconds kPersonsTimeInterval(60);

std::atomic<bool> interrupted = false;

// A second signal ends the process at once; the log is safe either way.
void CatchInterrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

class Referee {
 public:
  Referee(DiskFolder& folder, RunState& state, const std::vector<Spec>& specs,
          Person* person)
      : folder_(folder),
        state_(state),
        plan_(*state.plan),
        specs_(specs),
        person_(person),
        debug_(plan_.header.move_time_micros() == 0),
        run_(folder, state),
        progress_(state.tournament->finished(),
                  /*enabled=*/!debug_ && person == nullptr),
        endpoints_(Endpoints()),
        printer_(endpoints_, progress_) {}

  absl::Status MakeDrivers(const MachineUse& use) {
    ASSIGN_OR_RETURN(launchers_.emplace_back(),
                     AgentLauncher::Make(endpoints_));
    Driver::Settings settings = {
        .agents = {launchers_[0].entrants(), plan_.timing()},
        .concurrency = debug_ || person_ != nullptr ? 1 : use.concurrency,
        .person = person_};
    const int most =
        settings.concurrency > 0 ? settings.concurrency : kMaxConcurrency;
    std::vector<Entrant>& entrants = settings.agents.entrants;
    const int on_network =
        static_cast<int>(std::ranges::count(entrants, nullptr, &Entrant::bot));
    if (on_network == 0) {
      // Built-in bots have no queue and no clock, so each core takes a driver,
      // and plays a match at a time.
      settings.concurrency = 1;
      while (std::ssize(drivers_) < std::min(CoreCount(), most))
        drivers_.emplace_back(plan_.setup, settings, clock_, nullptr, run_);
      return absl::OkStatus();
    }
    for (int agent = 0; agent < plan_.agents(); ++agent) {
      if (specs_[agent].command.empty()) continue;
      entrants[agent].life = specs_[agent].stay_up ? Entrant::Life::kStaysUp
                                                   : Entrant::Life::kOnDemand;
    }
    RETURN_IF_ERROR(Lineup::Check(plan_, entrants, use.budget));
    Lineup& lineup = lineup_.emplace(run_, plan_, entrants, use.budget);

    // A driver has about as much to do as the quickest bots that it feeds.
    const int drivers =
        use.drivers > 0
            ? std::min(use.drivers, on_network)
            : std::clamp(std::min({CoreCount(), on_network, most}) / 2, 1, 8);
    std::vector<Network*> networks = {launchers_[0].network()};
    while (std::ssize(networks) < drivers) {
      ASSIGN_OR_RETURN(launchers_.emplace_back(),
                       AgentLauncher::Make(endpoints_));
      networks.push_back(launchers_.back().network());
    }
    const int searches =
        DivideAgents(entrants, drivers) ? std::min(CoreCount(), most) : 0;
    if (drivers + searches > 1)
      settings.handover = &handover_.emplace(networks, searches);
    settings.agents.cores = std::max(CoreCount() / drivers, 1);
    networks.resize(drivers + searches);
    for (Network* network : networks) {
      settings.agents.driver =
          std::min(static_cast<int>(drivers_.size()), drivers);
      drivers_.emplace_back(plan_.setup, settings, clock_, network, lineup);
    }
    return absl::OkStatus();
  }

  bool has_begun() const {
    return !drivers_.empty() && (!lineup_ || lineup_->ready());
  }

  absl::Status PlayMatches() {
    const microseconds before = state_.file.played();
    Duration began = clock_.Now();
    const auto played = [&] {
      return before + duration_cast<microseconds>(clock_.Now() - began);
    };
    absl::Status status;
    {
      std::vector<std::jthread> threads;
      threads.reserve(drivers_.size());
      for (size_t i = 0; i < drivers_.size(); ++i)
        threads.emplace_back([this, i] { Drive(i); });
      while (lineup_ && !lineup_->ready() && !run_.stopped())
        std::this_thread::sleep_for(milliseconds(1));
      began = clock_.Now();
      bool said_blocks = false;
      while (status.ok() && !state_.tournament->complete() && !interrupted &&
             !run_.stopped() && (person_ == nullptr || !person_->left())) {
        run_.AwaitCommit(person_ != nullptr ? kPersonsCommitInterval
                                            : kCommitInterval);
        status = run_.Commit();
        if (status.ok() &&
            played() - state_.file.played() >=
                (person_ != nullptr ? kPersonsTimeInterval : kTimeInterval)) {
          status = state_.file.RecordTime(folder_, played());
        }
        if (lineup_ && lineup_->in_blocks() &&
            !std::exchange(said_blocks, true)) {
          progress_.Say(
              "The agents do not all fit --memory or --max-agents, so each "
              "runs only\nwhile it is needed.");
        }
        printer_.Tell(run_.TakeNotices());
        progress_.Draw(*state_.tournament, clock_.Now() - began);
      }
      run_.Stop();
    }
    RETURN_IF_ERROR(status);
    const MutexLock lock(mutex_);
    if (absl::IsInvalidArgument(failure_)) return failure_;
    for (Driver& driver : drivers_) driver.Finish();
    RETURN_IF_ERROR(run_.Close(played()));
    printer_.Tell(run_.TakeNotices());
    for (Driver& driver : drivers_) printer_.TellAtEnd(driver.agents());
    if (state_.tournament->complete()) return absl::OkStatus();
    RETURN_IF_ERROR(failure_);
    return absl::CancelledError(absl::StrCat(
        "interrupted after ", WithCommas(state_.tournament->finished()), " of ",
        Count(state_.tournament->size(), "match")));
  }

 private:
  // Makes the folder for the agents' output.
  std::vector<Endpoint> Endpoints() const {
    const auto outputs = std::filesystem::path(folder_.path()) / kAgentsFolder;
    std::vector<Endpoint> endpoints;
    for (const Spec& spec : specs_) {
      endpoints.push_back({spec, ""});
      if (debug_ || spec.command.empty()) continue;
      std::error_code reported_on_opening;
      create_directory(outputs, reported_on_opening);
      endpoints.back().output_path = outputs / (spec.stem + ".log");
    }
    return endpoints;
  }

  void Drive(size_t index) {
    Driver& driver = drivers_[index];
    if (lineup_ && driver.agents().network() != nullptr)
      return DriveAgents(driver, launchers_[index], *lineup_);
    if (handover_) YieldToAgents();
    while (!run_.stopped()) {
      if (driver.Play()) continue;
      if (handover_) {
        handover_->Await(milliseconds(20));
      } else {
        run_.AwaitMatch();
      }
    }
  }

  void DriveAgents(Driver& driver, const AgentLauncher& launcher,
                   Lineup& lineup) {
    std::set<int> named;
    while (!run_.stopped()) {
      driver.Listen();
      absl::Status status = launcher.status();
      if (status.ok() && !interrupted)
        status = CheckStarts(driver.agents(), launcher);
      // A signal may have reached the agents too, and their death is then no
      // fault of theirs, so what was just heard is not played.
      if (interrupted || !status.ok()) {
        const MutexLock lock(mutex_);
        failure_.Update(status);
        return run_.Stop();
      }
      if (!lineup.ready()) NameSlowStarts(driver.agents(), named);
      lineup.Update(driver.agents());
      driver.Play();
    }
  }

  absl::Status CheckStarts(AgentSet& agents, const AgentLauncher& launcher) {
    for (const int agent : agents.TakeFailedStarts()) {
      absl::Status started = launcher.CheckStarted(agents, agent);
      if (plan_.header.keep_going()) {
        progress_.Say(absl::StrCat(started.message(), "\nIt is retired."));
      } else if (has_begun()) {
        return absl::UnavailableError(
            absl::StrCat(started.message(), "\nIts matches are not played"));
      } else {
        return started;
      }
    }
    return absl::OkStatus();
  }

  void NameSlowStarts(AgentSet& agents, std::set<int>& named) const {
    const Duration now = agents.clock().Read();
    for (const int agent : agents.active()) {
      if (agents.supervisor(agent)->slow_to_start(now) &&
          named.insert(agent).second) {
        progress_.Say("Waiting for " + plan_.name(agent) + " to serve");
      }
    }
  }

  DiskFolder& folder_;
  RunState& state_;
  const Plan& plan_;
  const std::vector<Spec>& specs_;
  Person* const person_;  // Or null.
  const bool debug_;
  const SteadyClock clock_;
  Run run_;
  Progress progress_;
  const std::vector<Endpoint> endpoints_;
  NoticePrinter printer_;
  // One for each driver that has a network. Those come first.
  std::deque<AgentLauncher> launchers_;
  std::optional<Lineup> lineup_;  // Unless all the agents are built in.
  std::optional<Handover> handover_;
  std::deque<Driver> drivers_;
  Mutex mutex_;
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

bool Interrupted() { return interrupted; }

absl::Status Play(DiskFolder& folder, RunState& state,
                  const std::vector<Spec>& specs, const MachineUse& use,
                  const std::string& resumable, Person* person) {
  CatchInterrupts();
  Referee referee(folder, state, specs, person);
  absl::Status status = referee.MakeDrivers(use);
  if (status.ok()) status = referee.PlayMatches();
  if (absl::IsInvalidArgument(status) && !referee.has_begun()) return status;
  if (status.ok()) return status;
  return {absl::IsCancelled(status) ? status.code()
                                    : absl::StatusCode::kUnavailable,
          absl::StrCat(status.message(), "; to go on: unoref resume ",
                       ShellWord(resumable))};
}

}  // namespace unoref
