#include "referee/service/server/server.h"

#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/archive.h"
#include "referee/platform/system/files.h"
#include "referee/service/server/http_routes.h"
#include "referee/service/server/telemetry.h"
#include "storage/migrate.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

absl::Status SandboxStatus() {
  absl::Status sandbox = CheckSandbox();
  if (sandbox.ok()) return sandbox;
  absl::Status refusal = absl::FailedPreconditionError(
      absl::StrCat("this server runs no submitted agent: ", sandbox.message()));
  LogTrouble(refusal);
  return refusal;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(
    const Settings& settings) {
  ASSIGN_OR_RETURN(DataFolder data, DataFolder::Open(settings.data));
  ASSIGN_OR_RETURN(const std::string token, data.AdministratorToken());
  std::unique_ptr<Server> server(new Server(std::move(data)));
  RETURN_IF_ERROR(server->OpenDatabase(settings.database));
  server->service_ = std::make_unique<Service>(
      *server->database_,
      Service::Settings{server->data_.cache(), server->data_.scratch(), token,
                        settings.limits, SandboxStatus(), settings.has_worker,
                        settings.plays_ladder});
  RETURN_IF_ERROR(server->Listen(settings));
  server->maintenance_ =
      std::jthread([self = server.get()](const std::stop_token& stop) {
        self->Maintain(stop);
      });
  if (settings.has_worker) {
    // Tournaments that need a sandbox are refused without one.
    server->worker_ =
        std::make_unique<Worker>(static_cast<LeaseServer&>(*server),
                                 server->service_->cache, true, LogTrouble);
  }
  Log("started",
      {{"grpc", server->grpc_address()}, {"http", server->http_url()}});
  return server;
}

Server::~Server() {
  // First, so that no agent loses by the rest.
  worker_.reset();
  if (service_) service_->stopping = true;
}

absl::Status Server::OpenDatabase(const std::string& url) {
  if (url.empty()) {
    ASSIGN_OR_RETURN(postgres_, PrivatePostgres::Start(data_.path()));
  }
  database_ = Database::Make(postgres_ ? postgres_->url() : url);
  // It may be starting too, or recovering, or the last one may still be
  // stopping.
  const auto deadline =
      std::chrono::steady_clock::now() + (postgres_ ? 10min : 5s);
  int failures = 0;
  while (true) {
    absl::Status status = database_->Transact(Migrate);
    if (!absl::IsUnavailable(status)) return status;
    if (postgres_ && !postgres_->running()) {
      ++failures;
      std::this_thread::sleep_for(400ms);
    }
    if (failures > 10 || std::chrono::steady_clock::now() > deadline) {
      return postgres_ ? absl::UnavailableError("PostgreSQL did not start:" +
                                                postgres_->Diagnostics())
                       : At("--database", status);
    }
    if (postgres_) RETURN_IF_ERROR(postgres_->KeepRunning());
    std::this_thread::sleep_for(20ms);
  }
}

absl::Status Server::Listen(const Settings& settings) {
  std::string certificate;
  std::string key;
  if (!settings.key_file.empty()) {
    ASSIGN_OR_RETURN(certificate,
                     ReadWholeFile(settings.certificate_file, size_t{1} << 20));
    ASSIGN_OR_RETURN(key, ReadWholeFile(settings.key_file, size_t{1} << 20));
    if (key.empty())
      return BadInput("--tls-key: ", settings.key_file, " is empty");
  }
  ASSIGN_OR_RETURN(
      grpc_, GrpcServer::Start(*service_, settings.grpc, certificate, key));
  // What it shows is public, and it may be behind a proxy that keeps its own
  // name.
  ASSIGN_OR_RETURN(
      http_, HttpServer::Start({.address = settings.http,
                                .or_any_port = settings.http_or_any_port,
                                .guard_host = false,
                                .max_body = kMaxUploadSize,
                                .certificate = certificate,
                                .key = key},
                               [this](const HttpRequest& request) {
                                 auto response = AnswerWeb(*service_, request);
                                 if (!response.ok())
                                   response = ForCaller(response.status());
                                 return response;
                               }));
  return absl::OkStatus();
}

void Server::Maintain(const std::stop_token& stop) {
  Service& service = *service_;
  for (; !stop.stop_requested(); std::this_thread::sleep_for(250ms)) {
    absl::Status status =
        postgres_ ? postgres_->KeepRunning() : absl::OkStatus();
    status.Update(service.scheduler.Refresh());
    if (service.healthy.exchange(status.ok()) != status.ok()) {
      grpc_->SetHealthy(status.ok());
      Log(status.ok() ? "database_up" : "database_down");
    }
    SetGauges(status.ok(), service.scheduler.size(),
              service.lent_agents.size());
    if (status.ok() && service.scheduler.size() == 0)
      status = service.ladder.Advance();
    if (!status.ok()) LogTrouble(status);
  }
}

absl::StatusOr<work::LeaseMatchesResponse> Server::Lease(
    const work::LeaseMatchesRequest& request) {
  return service_->scheduler.Lease(request, /*own_worker=*/true);
}

// Verifying them would run the same code again, in the same process.
absl::Status Server::Report(const work::ReportMatchesRequest& request,
                            const std::vector<MatchResult>& results) {
  return service_->scheduler.Accept(request, &results).status();
}

absl::StatusOr<std::string> Server::Download(const std::string& agent) {
  api::DownloadAgentRequest request;
  request.set_agent(agent);
  ASSIGN_OR_RETURN(auto response, service_->agents.Download(
                                      {storage::kAdministrator}, request));
  return std::move(*response.mutable_upload());
}

}  // namespace unoref
