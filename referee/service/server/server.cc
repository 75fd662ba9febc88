#include "referee/service/server/server.h"

#include <functional>

#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/archive.h"
#include "referee/platform/system/files.h"
#include "referee/platform/threads/thread_pool.h"
#include "referee/service/jobs/director.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/server/deletion.h"
#include "referee/service/server/http_routes.h"
#include "storage/migrate.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

// After the database or this server has been away, workers have this long to
// report before any lease lapses.
constexpr Duration kTimeToReport = 3s;
// Of the database, before the health goes bad.
constexpr Duration kLongestSilence = 4s;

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
  const absl::Status sandbox = SandboxStatus();
  server->answered_at_ = server->back_at_ = SteadyClock().Now();
  server->service_ = std::make_unique<Service>(
      *server->database_, settings.policy, server->data_.scratch(), token,
      sandbox, settings.worker.cores);
  RETURN_IF_ERROR(server->Listen(settings));
  for (const auto duty : {&Server::Direct, &Server::WatchHealth,
                          &Server::ExpireLeases, &Server::Tend}) {
    server->threads_.emplace_back(std::bind_front(duty, server.get()));
  }
  Worker::Settings worker = settings.worker;
  worker.has_sandbox = sandbox.ok();
  worker.submissions_only = !settings.policy.plays_matches;
  server->worker_ = std::make_unique<Worker>(
      static_cast<LeaseServer&>(*server), server->cache_,
      server->service_->cores, worker, LogTrouble);
  Log("started", {{"grpc", server->grpc_address()},
                  {"http", server->http_url()},
                  {"cgroups", Cgroup::Available()}});
  return server;
}

Server::~Server() {
  // First, so that no agent loses by the rest.
  worker_.reset();
  if (service_) service_->stopping = true;
  for (std::jthread& thread : threads_) thread.request_stop();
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
      http_,
      HttpServer::Start(
          {.address = settings.http,
           .or_any_port = settings.http_or_any_port,
           .guard_host = false,
           .max_body = static_cast<size_t>(settings.policy.upload_mebibytes)
                       << 20,
           .certificate = certificate,
           .key = key},
          [this](const HttpRequest& request) {
            auto response = AnswerWeb(*service_, request);
            if (!response.ok()) response = ForCaller(response.status());
            return response;
          }));
  return absl::OkStatus();
}

void Server::Direct(const std::stop_token& stop) {
  Service& service = *service_;
  const SteadyClock clock;
  // Several, so that loading or rating a large tournament holds up no other.
  ThreadPool steps(4);
  Director director(service.board, [&](std::function<void()> step) {
    steps.Add(std::move(step));
  });
  for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms)) {
    const int64_t seen = service.board.tasks_changed.count();
    const auto tasks = service.dispatcher.Survey();
    const Duration now = clock.Now();
    if (now - answered_at_.exchange(tasks.ok() ? now : Duration::zero()) > 2s)
      back_at_ = now;
    if (tasks.ok()) {
      director.Follow(*tasks);
      const int submissions =
          std::ranges::count(*tasks, "", &storage::Task::tournament);
      CountTasks(std::ssize(*tasks) - submissions, submissions);
    } else {
      LogTrouble(tasks.status());
    }
    service.board.tasks_changed.Await(seen, 250ms);
  }
  steps.Join();
}

// It never calls the database, which may be frozen.
void Server::WatchHealth(const std::stop_token& stop) {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(100ms)) {
    if (const absl::Status kept =
            postgres_ ? postgres_->KeepRunning() : absl::OkStatus();
        !kept.ok())
      LogTrouble(kept);
    const bool healthy =
        SteadyClock().Now() - answered_at_.load() < kLongestSilence;
    if (service_->healthy.exchange(healthy) != healthy) {
      grpc_->SetHealthy(healthy);
      Log(healthy ? "database_up" : "database_down");
    }
    SetGauges(healthy, service_->lent_agents.size());
  }
}

void Server::ExpireLeases(const std::stop_token& stop) {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(250ms)) {
    const Duration now = SteadyClock().Now();
    if (now - answered_at_.load() > 1s || now - back_at_.load() < kTimeToReport)
      continue;
    if (const absl::Status status = service_->collector.Expire(); !status.ok())
      LogTrouble(status);
  }
}

void Server::Tend(const std::stop_token& stop) {
  for (int turn = 0; !stop.stop_requested();
       ++turn, std::this_thread::sleep_for(250ms)) {
    if (!service_->healthy) continue;
    absl::Status status = service_->ladder.Advance();
    if (turn % 40 == 0)
      status.Update(DeleteExpired(*database_, service_->policy.ladder_days));
    if (!status.ok()) LogTrouble(status);
  }
}

absl::StatusOr<work::LeaseMatchesResponse> Server::Lease(
    const work::LeaseMatchesRequest& request) {
  // Briefly, since the server waits for this when it stops.
  ASSIGN_OR_RETURN(auto response, service_->dispatcher.Lease(
                                      request, /*own_worker=*/true, 250ms));
  if (!response.lease().has_header() || response.lease().tournament().empty())
    return response;
  for (stored::Agent& agent :
       *response.mutable_lease()->mutable_header()->mutable_agents()) {
    if (!NeedsOwnWorker(agent) || agent.version() == 0) continue;
    agent.set_spec(service_->lent_agents.SpecOf(agent.spec()));
    agent.clear_version();
  }
  return response;
}

// Verifying them would run the same code again, in the same process.
absl::Status Server::Report(const work::ReportMatchesRequest& request,
                            const std::vector<MatchResult>& results) {
  return service_->collector.Accept(request, &results);
}

absl::StatusOr<std::string> Server::Download(
    const api::DownloadAgentRequest& request) {
  ASSIGN_OR_RETURN(auto response, service_->agents.Download(
                                      {storage::kAdministrator}, request));
  return std::move(*response.mutable_upload());
}

}  // namespace unoref
