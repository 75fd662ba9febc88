#include "referee/client/client.h"

#include <grpcpp/channel.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/support/sync_stream.h>

#include <algorithm>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "referee/text/address.h"
#include "referee/transport/start_grpc.h"

namespace unoref {
namespace {

using Message = Client::Message;

std::string MethodPath(const google::protobuf::Descriptor& request) {
  return absl::StrCat("/", request.file()->service(0)->full_name(), "/",
                      absl::StripSuffix(request.name(), "Request"));
}

// gRPC's reason for not reaching a server, with the way out where it is known.
std::string Explain(const std::string& reason) {
  if (!absl::StartsWith(reason, "failed to connect")) return reason;
  for (const auto& [sign, advice] :
       {std::pair("Connection refused",
                  "nothing listens there; check --server or $UNOREF_SERVER"),
        {"Socket closed",
         "it closed the connection; if it has TLS, use tls://HOST:PORT"},
        {"wrong version number", "it has no TLS; leave out tls://"},
        {"certificate verify failed",
         "its certificate is not trusted; name the authority's file in "
         "$GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"}}) {
    if (absl::StrContains(reason, sign)) return advice;
  }
  return reason;
}

// On the wire, every kind of call is a stream each way.
class GrpcStream final : public Client::Stream {
 public:
  GrpcStream(grpc::Channel& channel, const Message& request,
             std::string address, const std::string& token)
      : address_(std::move(address)),
        path_(MethodPath(*request.GetDescriptor())) {
    if (!token.empty())
      context_.AddMetadata("authorization", "Bearer " + token);
    // Generated stubs call this too. The public generic stub cannot block.
    stream_.reset(
        grpc::internal::ClientReaderWriterFactory<Message, Message>::Create(
            &channel,
            {path_.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING},
            &context_));
    stream_->Write(request);
  }

  ~GrpcStream() override {
    if (finished_) return;
    context_.TryCancel();
    stream_->Finish();
  }

  bool Write(const Message& request) override {
    return stream_->Write(request);
  }
  void EndWrites() override { stream_->WritesDone(); }
  bool Read(Message& response) override { return stream_->Read(&response); }

  absl::Status Finish() override {
    finished_ = true;
    const grpc::Status status = stream_->Finish();
    // A server that stops cancels its calls.
    if (status.error_code() == grpc::UNAVAILABLE ||
        status.error_code() == grpc::CANCELLED) {
      return absl::UnavailableError(
          absl::StrCat("the server at ", address_,
                       " is not available: ", Explain(status.error_message())));
    }
    return {static_cast<absl::StatusCode>(status.error_code()),
            status.error_message()};
  }

 private:
  const std::string address_;
  const std::string path_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<Message, Message>> stream_;
  bool finished_ = false;
};

class GrpcClient final : public Client {
 public:
  GrpcClient(const HostAndPort& address, bool tls, std::string token)
      : address_(address.text()), token_(std::move(token)) {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(kMaxServiceMessage);
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, address.loopback() ? 0 : 1);
    arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
    arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
    arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, 20'000);
    arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    channel_ = grpc::CreateCustomChannel(
        "dns:///" + address_,
        tls ? grpc::SslCredentials({}) : grpc::InsecureChannelCredentials(),
        arguments);
  }

  std::unique_ptr<Stream> Open(const Message& request) override {
    // A channel that has failed gets no further unless somebody waits on it.
    channel_->WaitForConnected(std::chrono::system_clock::now() +
                               std::chrono::milliseconds(200));
    return std::make_unique<GrpcStream>(*channel_, request, address_, token_);
  }

 private:
  const std::string address_;
  const std::string token_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Client>> Client::Make(const std::string& address,
                                                     const std::string& token) {
  absl::string_view rest = absl::StripAsciiWhitespace(address);
  const bool tls = absl::ConsumePrefix(&rest, "tls://");
  ASSIGN_OR_RETURN(const HostAndPort parsed, ParseHostAndPort(rest));
  StartGrpc();
  return std::make_unique<GrpcClient>(parsed, tls, token);
}

absl::Status Client::Call(const Message& request, Message& response,
                          std::chrono::seconds patience) {
  std::optional<std::chrono::steady_clock::time_point> deadline;
  while (true) {
    const std::unique_ptr<Stream> stream = Open(request);
    stream->EndWrites();
    stream->Read(response);
    absl::Status status = stream->Finish();
    const auto now = std::chrono::steady_clock::now();
    if (!deadline) deadline = now + patience;
    if (!absl::IsUnavailable(status) || now >= *deadline) return status;
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
}

}  // namespace unoref
