#include "referee/server/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "referee/server/messages.h"
#include "referee/server/telemetry.h"
#include "referee/server/transfer.h"
#include "referee/text/display.h"
#include "referee/text/unicode.h"
#include "referee/transport/start_grpc.h"
#include "unoref/service/v1/service.grpc.pb.h"

namespace unoref {
namespace {

using Context = grpc::ServerContext;
using enum Access;

// Each call in progress takes a thread.
constexpr int kMaxThreads = 1024;
constexpr size_t kMaxMemory = size_t{1} << 30;
// It travels in a header, percent-encoded, and clients take only 8 KiB of
// those.
constexpr size_t kMaxErrorSize = 2000;

std::string Authorization(const Context& context) {
  const auto found = context.client_metadata().find("authorization");
  if (found == context.client_metadata().end()) return "";
  return {found->second.data(), found->second.size()};
}

// A call, who may make it, and its response.
#define UNARY(Method, access, response)                                   \
  grpc::Status Method(Context* context,                                   \
                      [[maybe_unused]] const api::Method##Request* in,    \
                      api::Method##Response* out) override {              \
    return Handle(*context, #Method, access,                              \
                  [&]([[maybe_unused]] const Caller& caller) {            \
                    return Assign<api::Method##Response>(response, *out); \
                  });                                                     \
  }

template <typename Response>
absl::Status Assign(absl::StatusOr<Response> response, Response& out) {
  ASSIGN_OR_RETURN(out, std::move(response));
  return absl::OkStatus();
}

class Calls final : public api::RefereeService::Service {
 public:
  explicit Calls(unoref::Service& service) : s_(service) {}

  UNARY(AddUsers, kAdministrator, s_.users.Add(*in))
  UNARY(RevokeUser, kAdministrator, s_.users.Revoke(*in))
  UNARY(ListUsers, kAdministrator, s_.users.List(*in))
  UNARY(SubmitAgent, kUser, s_.agents.Submit(caller, *in))
  UNARY(ListAgents, kAnybody, s_.agents.List(*in))
  UNARY(ListVersions, kAnybody, s_.agents.Versions(*in))
  UNARY(GetLogs, kUser, s_.agents.Logs(caller, *in))
  UNARY(DownloadAgent, kAnyToken, s_.agents.Download(caller, *in))
  UNARY(CreateTournament, kUser,
        s_.tournaments.Create(caller, *in, api::Tournament::ORIGIN_USER))
  UNARY(CancelTournament, kUser, s_.tournaments.Cancel(caller, *in))
  UNARY(ListTournaments, kAnybody, s_.tournaments.List(*in))
  UNARY(GetTournament, kAnybody, s_.tournaments.Get(*in))
  UNARY(ListMatches, kAnybody, s_.tournaments.Matches(*in))
  UNARY(ListEvents, kAnybody, s_.tournaments.Events(*in))
  UNARY(GetLadder, kAnybody, s_.ladder.Get())
  UNARY(LeaseMatches, kWorker, s_.scheduler.Lease(*in, /*own_worker=*/false))
  UNARY(ReportMatches, kWorker, Report(*in))

  grpc::Status WatchTournament(
      Context* context, const api::WatchTournamentRequest* in,
      grpc::ServerWriter<api::WatchTournamentResponse>* out) override {
    return HandleLongRead(*context, "WatchTournament", [&] {
      return s_.tournaments.Watch(*in, [&](const auto& news) {
        return !s_.stopping && out->Write(news);
      });
    });
  }

  grpc::Status ExportTournament(
      Context* context, const api::ExportTournamentRequest* in,
      grpc::ServerWriter<api::ExportTournamentResponse>* out) override {
    return HandleLongRead(*context, "ExportTournament", [&] {
      return Export(s_.database, in->id(),
                    [&](const auto& part) { return out->Write(part); });
    });
  }

  grpc::Status ImportTournament(
      Context* context, grpc::ServerReader<api::ImportTournamentRequest>* in,
      api::ImportTournamentResponse* out) override {
    return Handle(
        *context, "ImportTournament", kUser, [&](const Caller& caller) {
          RETURN_IF_ERROR(s_.agents.CountUpload(caller));
          const auto turn = imports_.Await(caller.name);
          return Assign(
              Import(s_.database, s_.settings.limits, s_.settings.scratch,
                     caller, [&](auto& part) { return in->Read(&part); }),
              *out);
        });
  }

  grpc::Status ConnectAgent(
      Context* context,
      grpc::ServerReaderWriter<api::ConnectAgentResponse,
                               api::ConnectAgentRequest>* stream) override {
    return Handle(
        *context, "ConnectAgent", kUser,
        [&](const Caller& caller) -> absl::Status {
          if (!s_.settings.has_worker) {
            return BadInput(
                "this server has --no-worker, so it cannot play a connected "
                "agent");
          }
          api::ConnectAgentRequest first;
          stream->Read(&first);
          ASSIGN_OR_RETURN(const storage::Version version,
                           s_.agents.Lend(caller, first.name()));
          const auto still_allowed = [&] {
            return !s_.stopping &&
                   !absl::IsUnauthenticated(
                       s_.users.Admit(Authorization(*context), kUser).status());
          };
          return s_.loans.Serve(
              version,
              {[&](auto& request) { return stream->Read(&request); },
               [&](const auto& response) { return stream->Write(response); },
               [&] { context->TryCancel(); }, still_allowed});
        });
  }

 private:
  absl::StatusOr<api::ReportMatchesResponse> Report(
      const api::ReportMatchesRequest& request) {
    RETURN_IF_ERROR(s_.scheduler.Report(request, /*results=*/nullptr));
    return api::ReportMatchesResponse();
  }

  // Callers with no token must not take all the threads.
  grpc::Status HandleLongRead(const Context& context, const char* method,
                              absl::FunctionRef<absl::Status()> work) {
    const absl::Cleanup leave = [&] { --long_reads_; };
    const bool room = ++long_reads_ <= kMaxThreads / 4;
    return Handle(context, method, kAnybody, [&](const Caller&) {
      return room
                 ? work()
                 : absl::UnavailableError("too many are watching or exporting");
    });
  }

  grpc::Status Handle(
      const Context& context, const char* method, Access access,
      absl::FunctionRef<absl::Status(const Caller&)> work) const {
    const absl::StatusOr<Caller> caller =
        s_.users.Admit(Authorization(context), access);
    const absl::Status status = caller.ok() ? work(*caller) : caller.status();
    CountCall(method, status);
    // Reads and workers' calls are too many to tell of.
    if (!status.ok() || access == kUser || access == kAdministrator) {
      Log("call", {{"method", method},
                   {"user", caller.ok() ? caller->name : ""},
                   {"peer", context.peer()},
                   {"code", absl::StatusCodeToString(status.code())},
                   {"error", std::string(status.message())}});
    }
    return {static_cast<grpc::StatusCode>(status.code()),
            std::string(Shortened(PrintableLines(ForCaller(status).message()),
                                  kMaxErrorSize))};
  }

  unoref::Service& s_;
  Turns imports_{kMaxThreads};
  std::atomic<int> long_reads_ = 0;
};

class Listener final : public GrpcServer {
 public:
  Listener(Service& service, HostAndPort address,
           std::shared_ptr<grpc::ServerCredentials> credentials)
      : calls_(service), address_(std::move(address)) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address_.text(), std::move(credentials),
                             &address_.port);
    builder.SetMaxReceiveMessageSize(kMaxServiceMessage);
    builder.SetResourceQuota(
        grpc::ResourceQuota().SetMaxThreads(kMaxThreads).Resize(kMaxMemory));
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    // gRPC checks a message's size before it inflates it.
    builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000);
    server_ = builder.RegisterService(&calls_).BuildAndStart();
  }

  ~Listener() override {
    if (!server_) return;
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() +
                      std::chrono::seconds(3));
  }

  bool listening() const { return server_ != nullptr; }
  const HostAndPort& address() const override { return address_; }
  void SetHealthy(bool healthy) override {
    server_->GetHealthCheckService()->SetServingStatus(healthy);
  }

 private:
  Calls calls_;
  HostAndPort address_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcServer>> GrpcServer::Start(
    Service& service, HostAndPort address, const std::string& certificate,
    const std::string& key) {
  StartGrpc();
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({key, certificate});
  const std::string wanted = address.text();
  auto server =
      std::make_unique<Listener>(service, std::move(address),
                                 key.empty() ? grpc::InsecureServerCredentials()
                                             : grpc::SslServerCredentials(tls));
  if (server->listening()) return server;
  return absl::UnavailableError(absl::StrCat(
      "cannot listen on ", wanted, "; it must be a free port of this machine",
      key.empty() ? ""
                  : ", and --tls-cert and --tls-key a matching pair in PEM"));
}

}  // namespace unoref
