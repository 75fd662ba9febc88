#include "referee/service/worker/submission_lease.h"

#include <future>

#include "absl/strings/str_replace.h"
#include "referee/check/check.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/run_settings.h"

namespace unoref {

namespace {

using Verdict = work::ReportMatchesRequest::Verdict;

// The upload's own failure is a verdict, and any other is an error.
absl::StatusOr<Verdict> BuildAndCheck(const HeldLease& held, CoreClaim& claim,
                                      BuildCache::Built& built) {
  const stored::Agent& agent = held.lease.header().agents(0);
  api::DownloadAgentRequest request;
  request.set_submission(held.lease.submission());
  const absl::Status status = held.cache.Get(
      {agent.name(), agent.content_hash(),
       [&] { return held.server.Download(request); }, held.resources(), &claim},
      built);
  Verdict verdict;
  verdict.set_runtime(Printable(built.spec.runtime));
  const auto refuse =
      [&](api::Submission::Step step,
          const absl::Status& failure) -> absl::StatusOr<Verdict> {
    if (!absl::IsInvalidArgument(failure)) return failure;
    verdict.set_failed_step(step);
    // Nobody can give that flag here.
    verdict.set_output(absl::StrCat(
        absl::StrReplaceAll(failure.message(), {{" (--start-time)", ""}}), "\n",
        built.advice));
    return verdict;
  };
  verdict.set_lacks_runtime(absl::IsNotFound(status) &&
                            !built.spec.runtime.empty());
  if (verdict.lacks_runtime()) return verdict;
  if (!status.ok())
    return refuse(built.spec.command.empty() ? api::Submission::STEP_UNPACK
                                             : api::Submission::STEP_BUILD,
                  status);
  const stored::Header& header = held.lease.header();
  std::optional<Options> rules;
  Timing timing = kDefaultTiming;
  if (!header.rules().empty()) {
    ASSIGN_OR_RETURN(rules, ReadRules(header));
    timing.move_time = std::chrono::microseconds(header.move_time_micros());
    timing.start_time = std::chrono::microseconds(header.start_time_micros());
  }
  const auto report = CheckAgent(
      built.spec, timing, rules, [](absl::string_view, bool) {}, &claim);
  if (!report.ok()) return refuse(api::Submission::STEP_START, report.status());
  verdict.set_failed_step(report->ok ? 0 : api::Submission::STEP_CHECK);
  verdict.set_peak_mebibytes(report->peak_mebibytes);
  verdict.set_output((built.output.empty()
                          ? report->text.substr(1)
                          : absl::StrCat("The build printed:", built.output,
                                         "\n", report->text)) +
                     built.advice);
  return verdict;
}

absl::StatusOr<Verdict> Judge(const HeldLease& held, CoreClaim& claim) {
  BuildCache::Built built;
  absl::StatusOr<Verdict> verdict = BuildAndCheck(held, claim, built);
  claim.Renew(0, 0);
  built.hold = {};
  if (built.fresh && (!verdict.ok() || verdict->failed_step() != 0)) {
    const stored::Agent& agent = held.lease.header().agents(0);
    held.cache.Remove(agent.name(), agent.content_hash());
  }
  return verdict;
}

}  // namespace

absl::Status JudgeSubmission(HeldLease& held) {
  CorePool::Claim claim(held.cores, held.lease.owner(),
                        CoreShares::Kind::kSubmission,
                        held.lease.header().bot_cores());
  const std::stop_callback stop_with_worker(held.stop, [&] { claim.Cancel(); });
  auto judging =
      std::async(std::launch::async, [&] { return Judge(held, claim); });
  work::ReportMatchesRequest report;
  for (bool over = false; !over;) {
    over =
        judging.wait_for(std::chrono::seconds(2)) == std::future_status::ready;
    report.set_used_micros(claim.TakeUsed() / std::chrono::microseconds(1));
    if (absl::Status renewed = over ? absl::OkStatus() : held.Report(report);
        !renewed.ok()) {
      claim.Cancel();
      return renewed;
    }
  }
  const absl::StatusOr<Verdict> verdict = judging.get();
  if (claim.cancelled()) {
    report.set_release(true);
  } else if (verdict.ok()) {
    *report.mutable_verdict() = *verdict;
  } else {
    report.mutable_failure()->set_cause(Printable(verdict.status().message()));
  }
  RETURN_IF_ERROR(held.Report(report));
  return verdict.status();
}

}  // namespace unoref
