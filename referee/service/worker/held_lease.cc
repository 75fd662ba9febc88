#include "referee/service/worker/held_lease.h"

#include <thread>

namespace unoref {

absl::Status HeldLease::Report(work::ReportMatchesRequest report,
                               const std::vector<MatchResult>& results) const {
  report.set_lease(lease.id());
  report.set_any_order(true);
  while (true) {
    absl::Status status = server.Report(report, results);
    if (!absl::IsUnavailable(status) || stop.stop_requested()) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

Resources HeldLease::resources() const {
  // A version that was accepted stays playable if the limit is lowered.
  return {{lease.header().bot_mebibytes(), lease.header().bot_cores()},
          runtimes,
          lease.upload_mebibytes() > 0
              ? std::min(lease.upload_mebibytes(), kMaxUploadMebibytes)
              : kMaxUploadMebibytes};
}

}  // namespace unoref
