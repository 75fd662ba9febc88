#pragma once

#include <memory>
#include <string>
#include <thread>

#include "referee/service/server/data_folder.h"
#include "referee/service/server/grpc_server.h"
#include "referee/service/worker/worker.h"
#include "replay/site/http_server.h"
#include "storage/private_postgres.h"

namespace unoref {

// All of `unoref serve`. Destroying it stops it gracefully.
class Server final : private LeaseServer {
 public:
  struct Settings {
    std::string data;
    std::string database;  // Empty for a private one.
    HostAndPort grpc;
    HostAndPort http;
    bool http_or_any_port = false;
    std::string certificate_file;  // These two turn TLS on.
    std::string key_file;
    Policy policy;
    Worker::Settings worker;
  };

  static absl::StatusOr<std::unique_ptr<Server>> Start(
      const Settings& settings);
  ~Server() override;

  std::string grpc_address() const { return grpc_->address().text(); }
  std::string http_url() const { return http_->url(); }
  std::string token_file() const { return data_.token_file(); }

 private:
  explicit Server(DataFolder data) : data_(std::move(data)) {}

  absl::Status OpenDatabase(const std::string& url);
  absl::Status Listen(const Settings& settings);
  void Direct(const std::stop_token& stop);
  void WatchHealth(const std::stop_token& stop);
  void ExpireLeases(const std::stop_token& stop);
  void Tend(const std::stop_token& stop);

  absl::StatusOr<work::LeaseMatchesResponse> Lease(
      const work::LeaseMatchesRequest& request) override;
  absl::Status Report(const work::ReportMatchesRequest& request,
                      const std::vector<MatchResult>& results) override;
  absl::StatusOr<std::string> Download(
      const api::DownloadAgentRequest& request) override;

  // Each needs those above it.
  const DataFolder data_;
  std::unique_ptr<PrivatePostgres> postgres_;
  std::unique_ptr<Database> database_;
  std::unique_ptr<Service> service_;
  std::unique_ptr<GrpcServer> grpc_;
  std::unique_ptr<HttpServer> http_;
  // When the database last answered, or the distant past if it has failed
  // since.
  std::atomic<Duration> answered_at_;
  // When it last answered after a silence.
  std::atomic<Duration> back_at_;
  std::vector<std::jthread> threads_;
  BuildCache cache_{data_.cache()};
  std::unique_ptr<Worker> worker_;
};

}  // namespace unoref
