#include "referee/service/server/grpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "referee/agents/transport/start_grpc.h"
#include "referee/service/protocol/messages.h"
#include "referee/service/server/grpc_calls.h"

namespace unoref {
namespace {

constexpr size_t kMaxMemory = size_t{1} << 30;

class Listener final : public GrpcServer {
 public:
  Listener(Service& service, HostAndPort address,
           std::shared_ptr<grpc::ServerCredentials> credentials)
      : calls_(MakeGrpcCalls(service)), address_(std::move(address)) {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(address_.text(), std::move(credentials),
                             &address_.port);
    builder.SetMaxReceiveMessageSize(
        MaxServiceMessage(service.policy.upload_mebibytes));
    builder.SetResourceQuota(
        grpc::ResourceQuota().SetMaxThreads(kMaxCalls).Resize(kMaxMemory));
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    // gRPC checks a message's size before it inflates it.
    builder.AddChannelArgument(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    builder.AddChannelArgument(
        GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000);
    for (const auto& calls : calls_) builder.RegisterService(calls.get());
    server_ = builder.BuildAndStart();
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
  const std::vector<std::unique_ptr<grpc::Service>> calls_;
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
