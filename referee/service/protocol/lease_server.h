#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/play/match/result.h"
#include "referee/service/protocol/messages.h"

namespace unoref {

// The server as a worker sees it, in the same process or over gRPC. It may be
// called from any threads at once.
class LeaseServer {
 public:
  virtual ~LeaseServer() = default;

  virtual absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request) = 0;
  // `results` are those of the request's frames.
  virtual absl::Status Report(const work::ReportMatchesRequest& request,
                              const std::vector<MatchResult>& results) = 0;
  virtual absl::StatusOr<std::string> Download(
      const api::DownloadAgentRequest& request) = 0;
};

}  // namespace unoref
