#include "referee/cli/local/play.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

#include "referee/agents/transport/agent_launcher.h"
#include "referee/cli/local/notice_printer.h"
#include "referee/cli/local/progress.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/status.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr milliseconds kCommitInterval(100);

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
  Referee(DiskFolder& folder, RunState& state, const std::vector<Spec>& specs)
      : folder_(folder),
        state_(state),
        plan_(*state.plan),
        specs_(specs),
        debug_(plan_.header.move_time_micros() == 0),
        run_(folder, state),
        progress_(state.tournament->finished(), /*enabled=*/!debug_),
        endpoints_(Endpoints()),
        printer_(endpoints_, progress_) {}

  absl::Status StartAgents(int concurrency) {
    ASSIGN_OR_RETURN(launcher_, AgentLauncher::Make(endpoints_));
    Driver::Settings settings = {.entrants = launcher_.entrants(),
                                 .timing = plan_.timing(),
                                 .concurrency = debug_ ? 1 : concurrency};
    // An agent's queue and clock belong to one driver. Built-in bots have
    // neither, so each core takes a driver, and plays a match at a time.
    int drivers = 1;
    if (launcher_.network() == nullptr) {
      const int most = std::exchange(settings.concurrency, 1);
      drivers = std::min(CoreCount(), most > 0 ? most : kMaxConcurrency);
    }
    while (std::ssize(drivers_) < drivers) {
      drivers_.push_back(std::make_unique<Driver>(plan_.setup, settings, clock_,
                                                  launcher_.network(), run_));
    }
    return AwaitAgents();
  }

  absl::Status AwaitAgents() {
    AgentSet& agents = drivers_[0]->agents();
    const bool keep_going = plan_.header.keep_going();
    Duration say_at = clock_.Now() + seconds(3);
    RETURN_IF_ERROR(launcher_.AwaitStart(agents, [&] {
      const bool say = clock_.Now() >= say_at;
      if (say) say_at = Duration::max();
      for (int agent = 0; agent < agents.size(); ++agent) {
        const AgentSupervisor* supervisor = agents.supervisor(agent);
        if (supervisor == nullptr) continue;
        if (supervisor->start_failure() && !keep_going) return false;
        if (say && supervisor->starting())
          progress_.Say("Waiting for " + plan_.name(agent) + " to serve");
      }
      return !interrupted;
    }));
    for (int agent = 0; agent < agents.size(); ++agent) {
      absl::Status started = launcher_.CheckStarted(agents, agent);
      if (started.ok()) continue;
      if (!keep_going) return started;
      progress_.Say(absl::StrCat(started.message(), "\nIt is retired."));
    }
    return absl::OkStatus();
  }

  absl::Status PlayMatches() {
    const microseconds before = state_.file.played();
    const Duration began = clock_.Now();
    const auto played = [&] {
      return before + duration_cast<microseconds>(clock_.Now() - began);
    };
    absl::Status status;
    {
      std::vector<std::jthread> threads;
      threads.reserve(drivers_.size());
      for (const auto& driver : drivers_) {
        threads.emplace_back([&] { Drive(*driver); });
      }
      while (status.ok() && !state_.tournament->complete() && !interrupted &&
             !run_.stopped()) {
        run_.AwaitCommit(kCommitInterval);
        status = run_.Commit();
        if (status.ok() && played() - state_.file.played() >= seconds(1)) {
          status = state_.file.RecordTime(folder_, played());
        }
        printer_.Tell(run_.TakeNotices());
        progress_.Draw(*state_.tournament, clock_.Now() - began);
      }
      run_.Stop();
    }
    RETURN_IF_ERROR(status);
    RETURN_IF_ERROR(run_.Close(played()));
    printer_.Tell(run_.TakeNotices());
    printer_.TellAtEnd(drivers_[0]->agents());
    if (state_.tournament->complete()) return absl::OkStatus();
    RETURN_IF_ERROR(launcher_.status());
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

  void Drive(Driver& driver) {
    while (!run_.stopped()) {
      driver.Listen();
      // A signal may have reached the agents too, and their death is then no
      // fault of theirs, so what was just heard is not played.
      if (interrupted || !launcher_.status().ok()) {
        run_.Stop();
      } else if (!driver.Play() && launcher_.network() == nullptr) {
        run_.AwaitMatch();
      }
    }
    driver.StoreAll();
  }

  DiskFolder& folder_;
  RunState& state_;
  const Plan& plan_;
  const std::vector<Spec>& specs_;
  const bool debug_;
  const SteadyClock clock_;
  Run run_;
  Progress progress_;
  const std::vector<Endpoint> endpoints_;
  NoticePrinter printer_;
  AgentLauncher launcher_;
  std::vector<std::unique_ptr<Driver>> drivers_;
};

}  // namespace

absl::Status Play(DiskFolder& folder, RunState& state,
                  const std::vector<Spec>& specs, int concurrency) {
  CatchInterrupts();
  Referee referee(folder, state, specs);
  absl::Status status = referee.StartAgents(concurrency);
  if (absl::IsInvalidArgument(status)) return status;
  if (status.ok()) status = referee.PlayMatches();
  if (status.ok()) return status;
  return {absl::IsCancelled(status) ? status.code()
                                    : absl::StatusCode::kUnavailable,
          absl::StrCat(status.message(), "; to go on: unoref resume ",
                       ShellWord(folder.path()))};
}

}  // namespace unoref
