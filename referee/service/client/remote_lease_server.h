#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "referee/service/client/client.h"
#include "referee/service/protocol/lease_server.h"

namespace unoref {

// A server on another machine, for its worker.
class RemoteLeaseServer final : public LeaseServer {
 public:
  explicit RemoteLeaseServer(Client& client) : client_(client) {}

  absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request) override {
    return client_.Call<work::LeaseMatchesResponse>(request, kNoPatience);
  }

  absl::Status Report(const work::ReportMatchesRequest& request,
                      const std::vector<MatchResult>& /*results*/) override {
    return client_.Call<work::ReportMatchesResponse>(request, kNoPatience)
        .status();
  }

  absl::StatusOr<std::string> Download(
      const api::DownloadAgentRequest& request) override {
    ASSIGN_OR_RETURN(auto response,
                     client_.Call<api::DownloadAgentResponse>(request));
    return std::move(*response.mutable_upload());
  }

  // A report on no lease does nothing, but needs a worker's token.
  absl::Status CheckToken() {
    const absl::Status status =
        client_
            .Call<work::ReportMatchesResponse>(work::ReportMatchesRequest(),
                                               std::chrono::seconds(10))
            .status();
    return absl::IsAborted(status) ? absl::OkStatus() : status;
  }

 private:
  // A worker tries again by itself.
  static constexpr std::chrono::seconds kNoPatience{0};

  Client& client_;
};

}  // namespace unoref
