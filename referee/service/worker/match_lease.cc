#include "referee/service/worker/match_lease.h"

#include <algorithm>

#include "referee/platform/text/display.h"
#include "referee/service/worker/session.h"

namespace unoref {

namespace {

using namespace std::chrono_literals;
using Moment = std::chrono::steady_clock::time_point;

Moment Present() { return std::chrono::steady_clock::now(); }

constexpr Duration kReportInterval = 250ms;
// With nothing to report, this keeps the lease.
constexpr Duration kRenewInterval = 2s;
constexpr Duration kOutputInterval = 5s;
// With nothing to play, the agents stay up this long for the next stage.
constexpr Duration kLinger = 1s;
constexpr Duration kFirstRetry = 5ms;
// A lease that has had no more matches for this long begins no more. Its memory
// may be wanted for others, and its matches by another worker.
constexpr Duration kLongestHold = 60s;

class MatchLease {
 public:
  MatchLease(HeldLease& held, std::unique_ptr<const Plan> plan)
      : held_(held),
        extensible_(held.lease.agents_size() == plan->agents()),
        session_(held, std::move(plan)) {}

  absl::Status Run() {
    const std::stop_callback wake(held_.stop,
                                  [&] { session_.changed().Notify(); });
    for (Moment busy_at = Present();;) {
      const int64_t seen = session_.changed().count();
      if (held_.stop.stop_requested() || !session_.progress().status.ok())
        break;
      RETURN_IF_ERROR(Extend());
      const Session::Progress progress = session_.progress();
      const bool idle = progress.unfinished == 0;
      if (!progress.begun) extended_at_ = Present();
      if (Present() - extended_at_ > kLongestHold) {
        session_.Drain();
        extensible_ = false;
      }
      if (idle || progress.finished_bytes >= Session::kReportSize ||
          Present() - looked_at_ >= kReportInterval)
        RETURN_IF_ERROR(Report({}, idle));
      if (!idle) busy_at = Present();
      if (idle && (!extensible_ || Present() - busy_at > kLinger)) break;
      const bool asking = extensible_ && progress.wanted > 0;
      session_.changed().Await(
          seen, asking
                    ? std::min<Duration>(ask_at_ - Present(), kReportInterval)
                    : kReportInterval);
    }
    return Leave();
  }

 private:
  absl::Status Extend() {
    const int wanted = session_.progress().wanted;
    if (!extensible_ || wanted == 0 || Present() < ask_at_)
      return absl::OkStatus();
    work::LeaseMatchesRequest request = held_.request();
    request.set_extend(held_.lease.id());
    request.set_matches(wanted);
    // If an answer is lost, its matches go back when this runs out of others.
    const auto response = held_.server.Lease(request);
    if (!absl::IsUnavailable(response.status()))
      RETURN_IF_ERROR(response.status());
    const bool given =
        response.ok() && response->lease().id() == held_.lease.id();
    if (given) {
      session_.Add(response->lease());
      extended_at_ = Present();
    }
    ask_at_ = Present() + (given ? 0ms : retry_);
    retry_ = given ? kFirstRetry : std::min(2 * retry_, kReportInterval);
    return absl::OkStatus();
  }

  // Sends all that is finished, and then `last` if it says anything.
  absl::Status Report(const work::ReportMatchesRequest& last, bool idle) {
    looked_at_ = Present();
    for (bool more = true; more;) {
      work::ReportMatchesRequest report;
      const std::vector<MatchResult> results = session_.TakeFinished(report);
      more = !results.empty();
      if (!more) report = last;
      // Before the tournament's last matches, after which nothing is stored.
      if (idle || Present() - output_at_ >= kOutputInterval) {
        session_.AddOutputs(report);
        output_at_ = Present();
      }
      if (report.ByteSizeLong() == 0 &&
          Present() - reported_at_ < kRenewInterval)
        break;
      session_.AddNews(report);
      const size_t bytes = report.frames().size();
      RETURN_IF_ERROR(held_.Report(std::move(report), results));
      reported_at_ = Present();
      if (more && idle) {
        // Those may have ended a stage.
        retry_ = kFirstRetry;
        ask_at_ = Present() + retry_;
      }
      // What has ended meanwhile can wait, and go in a larger chunk.
      if (!idle && session_.progress().finished_bytes < Session::kReportSize &&
          (bytes > size_t{1} << 16 || Present() - looked_at_ > kReportInterval))
        break;
    }
    return absl::OkStatus();
  }

  absl::Status Leave() {
    const Session::Progress progress = session_.progress();
    session_.Stop();
    work::ReportMatchesRequest last;
    last.set_release(true);
    if (!progress.status.ok()) {
      const std::string cause = Printable(progress.status.message());
      last.add_notices("A worker cannot play this: " + cause);
      last.mutable_failure()->set_cause(cause);
      last.mutable_failure()->mutable_agents()->Add(progress.broken.begin(),
                                                    progress.broken.end());
    }
    RETURN_IF_ERROR(Report(last, /*idle=*/true));
    return progress.status;
  }

  HeldLease& held_;
  // With only some of the agents, it plays only the matches that it began with.
  bool extensible_;
  Session session_;
  Duration retry_ = kFirstRetry;
  Moment ask_at_ = Present();
  Moment extended_at_ = Present();
  Moment looked_at_ = Present();
  Moment reported_at_ = Present();
  Moment output_at_ = Present();
};

}  // namespace

absl::Status PlayMatches(HeldLease& held) {
  auto plan = Plan::Make(held.lease.header());
  absl::Status status =
      plan.ok() ? MatchLease(held, *std::move(plan)).Run() : plan.status();
  if (status.ok() || absl::IsAborted(status)) return status;
  // In case the lease is still there, as it is when the server refuses a
  // report.
  work::ReportMatchesRequest report;
  report.mutable_failure()->set_cause(Printable(status.message()));
  held.Report(report).IgnoreError();
  return status;
}

}  // namespace unoref
