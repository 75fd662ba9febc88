#include "referee/cli/play.h"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <filesystem>
#include <thread>

#include "referee/cli/agent_news.h"
#include "referee/cli/progress.h"
#include "referee/cli/run_folder.h"
#include "referee/status.h"
#include "referee/system/cores.h"
#include "referee/text/display.h"
#include "referee/transport/switchboard.h"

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
        outputs_(OutputPaths()),
        news_(plan_, outputs_, progress_) {}

  absl::Status StartAgents(int concurrency) {
    Driver::Settings settings = {.entrants = {},
                                 .timing = plan_.timing(),
                                 .concurrency = debug_ ? 1 : concurrency};
    for (const Spec& spec : specs_) {
      settings.entrants.push_back({spec.bot, FirstId()});
    }
    // An agent's queue and clock belong to one driver. Built-in bots have
    // neither, so each core takes a driver, and plays a match at a time.
    int drivers = 1;
    if (std::ranges::all_of(specs_, &Spec::bot)) {
      const int most = std::exchange(settings.concurrency, 1);
      drivers = std::min(CoreCount(), most > 0 ? most : kMaxConcurrency);
    } else {
      ASSIGN_OR_RETURN(network_, MakeNetwork());
    }
    while (std::ssize(drivers_) < drivers) {
      drivers_.push_back(std::make_unique<Driver>(plan_.setup, settings, clock_,
                                                  network_.get(), run_));
    }
    return AwaitAgents();
  }

  absl::Status AwaitAgents() {
    Driver& driver = *drivers_[0];
    const Duration say_at = clock_.Now() + seconds(3);
    bool said = false;
    for (bool waiting = network_ != nullptr; waiting && !interrupted;) {
      driver.Listen();
      RETURN_IF_ERROR(network_->status());
      const bool say = !said && clock_.Now() >= say_at;
      said = said || say;
      waiting = false;
      for (int agent = 0; agent < plan_.agents(); ++agent) {
        const Line* line = driver.line(agent);
        if (line == nullptr) continue;
        if (line->start_failure() && !plan_.header.keep_going()) {
          return BadInput(StartFailure(agent));
        }
        if (!line->starting()) continue;
        waiting = true;
        if (say)
          progress_.Say("Waiting for " + plan_.name(agent) + " to serve");
      }
    }
    for (int agent = 0; agent < plan_.agents(); ++agent) {
      const Line* line = driver.line(agent);
      if (line != nullptr && line->start_failure()) {
        progress_.Say(StartFailure(agent) + "\nIt is retired.");
      }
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
        news_.Tell(run_.TakeNotices());
        progress_.Draw(*state_.tournament, clock_.Now() - began);
      }
      run_.Stop();
    }
    RETURN_IF_ERROR(status);
    RETURN_IF_ERROR(run_.Close(played()));
    news_.Tell(run_.TakeNotices());
    news_.TellAtEnd(*drivers_[0]);
    if (state_.tournament->complete()) return absl::OkStatus();
    if (network_) RETURN_IF_ERROR(network_->status());
    return absl::CancelledError(absl::StrCat(
        "interrupted after ", WithCommas(state_.tournament->finished()), " of ",
        Count(state_.tournament->size(), "match")));
  }

 private:
  std::vector<std::string> OutputPaths() const {
    std::vector<std::string> paths(plan_.agents());
    for (int agent = 0; agent < plan_.agents(); ++agent) {
      if (debug_ || specs_[agent].command.empty()) continue;
      paths[agent] = std::filesystem::path(folder_.path()) / kAgentsFolder /
                     (plan_.name(agent) + ".log");
    }
    return paths;
  }

  absl::StatusOr<std::unique_ptr<Switchboard>> MakeNetwork() const {
    std::vector<Endpoint> endpoints;
    endpoints.reserve(specs_.size());
    for (int agent = 0; agent < plan_.agents(); ++agent) {
      const std::filesystem::path path = outputs_[agent];
      std::error_code reported_on_opening;
      std::filesystem::create_directory(path.parent_path(),
                                        reported_on_opening);
      endpoints.push_back({specs_[agent], path});
    }
    return Switchboard::Make(std::move(endpoints));
  }

  std::string StartFailure(int agent) const {
    return absl::StrCat("agent ", plan_.name(agent), " did not start: it ",
                        drivers_[0]->line(agent)->start_failure().value_or(""),
                        network_->Evidence(agent));
  }

  void Drive(Driver& driver) {
    while (!run_.stopped()) {
      driver.Listen();
      // A signal may have reached the agents too, and their death is then no
      // fault of theirs, so what was just heard is not played.
      if (interrupted || (network_ && !network_->status().ok())) {
        run_.Stop();
      } else if (!driver.Play() && !network_) {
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
  const std::vector<std::string> outputs_;
  AgentNews news_;
  std::unique_ptr<Switchboard> network_;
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
