#ifndef REFEREE_WORKER_FOREMAN_H_
#define REFEREE_WORKER_FOREMAN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/match/result.h"
#include "unoref/worker/v1/worker.pb.h"

namespace unoref {

namespace work = ::unoref::worker::v1;

// The server as a worker sees it, in the same process or over gRPC. It may be
// called from any threads at once.
class Foreman {
 public:
  virtual ~Foreman() = default;

  virtual absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request) = 0;
  // `results` are those of the request's frames.
  virtual absl::Status Report(const work::ReportMatchesRequest& request,
                              const std::vector<MatchResult>& results) = 0;
  virtual absl::StatusOr<std::string> Download(const std::string& agent) = 0;
};

}  // namespace unoref

#endif  // REFEREE_WORKER_FOREMAN_H_
