#include "referee/service/worker/worker.h"

#include <future>

#include "referee/platform/status.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/text/display.h"
#include "referee/service/worker/session.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

constexpr auto kReportInterval = 250ms;
constexpr auto kRetryInterval = 250ms;
// How long to leave a tournament that cannot be played here.
constexpr auto kAvoidTime = 10s;

// How long a lease should take, and how long to stay with a tournament while
// others wait. Starting agents is slow.
struct Pace {
  Duration lease;
  Duration stay;
};
constexpr Pace kBuiltinPace = {200ms, 5s};
constexpr Pace kTimedPace = {5s, 20s};

}  // namespace

// One thread's work.
class Worker::LeaseLoop {
 public:
  LeaseLoop(Worker& worker, bool builtin_only, std::stop_token stop)
      : worker_(worker), builtin_only_(builtin_only), stop_(std::move(stop)) {}

  void Run() {
    while (!stop_.stop_requested()) {
      if (builtin_only_ && worker_.timing_) {
        std::this_thread::sleep_for(kRetryInterval);
        continue;
      }
      const absl::Status status = TakeLease();
      if (status.ok()) continue;
      Leave();
      if (stop_.stop_requested()) return;
      if (!absl::IsAborted(status)) worker_.on_trouble_(status);
      std::this_thread::sleep_for(kRetryInterval);
    }
  }

 private:
  void Leave() {
    session_.reset();
    if (!builtin_only_) worker_.timing_ = false;
  }

  absl::Status TakeLease() {
    work::LeaseMatchesRequest request;
    request.set_builtin_only(builtin_only_);
    request.set_matches(matches_);
    if (session_ && Time::now() < stay_until_)
      request.set_prefer(session_->tournament());
    std::erase_if(avoided_,
                  [](const auto& entry) { return entry.second < Time::now(); });
    for (const auto& [tournament, until] : avoided_)
      request.add_avoid(tournament);
    ASSIGN_OR_RETURN(const auto response, worker_.server_.Lease(request));
    if (!response.has_lease()) {
      Leave();
      return absl::OkStatus();
    }
    const work::Lease& lease = response.lease();
    if (!session_ || !session_->CanPlay(lease)) {
      Leave();
      ASSIGN_OR_RETURN(session_, Session::Make(lease));
      if (!session_->builtin_only()) worker_.timing_ = true;
    }
    const Pace pace = session_->builtin_only() ? kBuiltinPace : kTimedPace;
    const auto began = Time::now();
    RETURN_IF_ERROR(Play(lease));
    if (request.prefer() != lease.tournament())
      stay_until_ = Time::now() + pace.stay;
    const double scale =
        std::min(1.0 * pace.lease / (Time::now() - began), 8.0);
    matches_ = std::max(static_cast<int>(lease.fixtures_size() * scale), 1);
    return absl::OkStatus();
  }

  // The matches have a thread of their own, so no clock waits for the server.
  absl::Status Play(const work::Lease& lease) {
    std::future<absl::Status> playing = std::async(std::launch::async, [&] {
      return session_->Play(lease, worker_.cache_, worker_.server_);
    });
    const absl::Cleanup stop_on_return = [&] {
      if (playing.valid()) session_->Stop();
    };
    const std::stop_callback stop_with_worker(stop_, [&] { session_->Stop(); });
    while (playing.wait_for(kReportInterval) != std::future_status::ready) {
      RETURN_IF_ERROR(ReportFinished(lease, {}));
    }
    absl::Status played = playing.get();
    work::ReportMatchesRequest last;
    session_->AddOutputs(last);
    RETURN_IF_ERROR(ReportFinished(lease, std::move(last)));
    if (played.ok()) return played;

    work::ReportMatchesRequest release;
    release.set_release(true);
    if (!absl::IsCancelled(played)) {
      avoided_[lease.tournament()] = Time::now() + kAvoidTime;
      release.add_notices("A worker cannot play this, and will try again: " +
                          Printable(played.message()));
    }
    RETURN_IF_ERROR(ReportFinished(lease, std::move(release)));
    return played;
  }

  // Sends at least one report, which renews the lease.
  absl::Status ReportFinished(const work::Lease& lease,
                              work::ReportMatchesRequest report) {
    for (bool first = true;; first = false, report.Clear()) {
      const std::vector<MatchResult> results = session_->TakeFinished(report);
      if (!first && report.ByteSizeLong() == 0) return absl::OkStatus();
      report.set_lease(lease.id());
      absl::Status status = worker_.server_.Report(report, results);
      while (absl::IsUnavailable(status) && !stop_.stop_requested()) {
        std::this_thread::sleep_for(kRetryInterval);
        status = worker_.server_.Report(report, results);
      }
      RETURN_IF_ERROR(status);
    }
  }

  Worker& worker_;
  const bool builtin_only_;
  const std::stop_token stop_;
  std::unique_ptr<Session> session_;
  int matches_ = 0;
  Time::time_point stay_until_;
  std::map<std::string, Time::time_point> avoided_;
};

Worker::Worker(LeaseServer& server, BuildCache& cache, bool has_sandbox,
               OnTrouble on_trouble)
    : server_(server), cache_(cache), on_trouble_(std::move(on_trouble)) {
  // One more than the cores, since each waits for the server now and then.
  for (int thread = 0; thread <= CoreCount(); ++thread) {
    const bool builtin_only = thread > 0 || !has_sandbox;
    threads_.emplace_back([this, builtin_only](std::stop_token stop) {
      LeaseLoop(*this, builtin_only, std::move(stop)).Run();
    });
  }
}

Worker::~Worker() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

}  // namespace unoref
