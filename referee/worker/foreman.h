#ifndef REFEREE_WORKER_FOREMAN_H_
#define REFEREE_WORKER_FOREMAN_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/match/result.h"
#include "storage/records.h"

namespace unoref {

// The server as a worker sees it, in the same process or over gRPC. It may be
// called from any threads at once.
class Foreman {
 public:
  virtual ~Foreman() = default;

  virtual absl::StatusOr<api::LeaseMatchesResponse> Lease(
      const api::LeaseMatchesRequest& request) = 0;
  // `results` are those of the request's frames.
  virtual absl::Status Report(const api::ReportMatchesRequest& request,
                              const std::vector<MatchResult>& results) = 0;
  virtual absl::StatusOr<std::string> Download(const std::string& agent) = 0;
};

}  // namespace unoref

#endif  // REFEREE_WORKER_FOREMAN_H_
