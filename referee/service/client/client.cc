#include "referee/service/client/client.h"

#include <grpcpp/channel.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include <condition_variable>
#include <optional>
#include <thread>

#include "absl/functional/function_ref.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/transport/byte_buffer.h"
#include "referee/agents/transport/start_grpc.h"
#include "referee/platform/system/address.h"
#include "referee/platform/threads/mutex.h"

namespace unoref {
namespace {

using Message = Client::Message;

constexpr const char* kProxyAdvice =
    "its operator can start from deploy/nginx.conf";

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

// What a proxy in front of a server answers, as gRPC words it.
std::optional<absl::Status> ExplainProxy(const std::string& reason) {
  if (absl::StrContains(reason, "status: 413")) {
    return BadInput(
        "a proxy in front of the server refused a request this "
        "large; ",
        kProxyAdvice);
  }
  if (!absl::StrContains(reason, "RST_STREAM")) return std::nullopt;
  return absl::UnavailableError(
      absl::StrCat("the call was cut off (", reason,
                   "). If the server is behind a proxy, "
                   "that may limit a call's size or time; ",
                   kProxyAdvice));
}

// Lets several threads each wait for an operation of their own. Whichever comes
// first polls for all.
class BlockingQueue {
 public:
  ~BlockingQueue() { queue_.Shutdown(); }

  grpc::CompletionQueue* get() { return &queue_; }

  // Gives `start` a tag, and returns whether its operation succeeded.
  bool Await(absl::FunctionRef<void(void* tag)> start) {
    std::optional<bool> outcome;
    start(&outcome);
    MutexLock lock(mutex_);
    while (true) {
      while (!outcome.has_value() && polling_) polled_.wait(mutex_);
      if (outcome.has_value()) return *outcome;
      polling_ = true;
      lock.Unlock();
      void* tag = nullptr;
      bool ok = false;
      queue_.Next(&tag, &ok);
      lock.Lock();
      polling_ = false;
      *static_cast<std::optional<bool>*>(tag) = ok;
      polled_.notify_all();
    }
  }

 private:
  grpc::CompletionQueue queue_;
  Mutex mutex_;
  std::condition_variable_any polled_;
  bool polling_ ABSL_GUARDED_BY(mutex_) = false;
};

// On the wire, every kind of call is a stream each way.
class GrpcStream final : public Client::Stream {
 public:
  GrpcStream(grpc::GenericStub& stub, const Message& request,
             std::string address, const std::string& token)
      : address_(std::move(address)) {
    if (!token.empty())
      context_.AddMetadata("authorization", "Bearer " + token);
    stream_ = stub.PrepareCall(&context_, MethodPath(*request.GetDescriptor()),
                               queue_.get());
    queue_.Await([&](void* tag) { stream_->StartCall(tag); });
    Write(request);
  }

  ~GrpcStream() override {
    if (finished_) return;
    context_.TryCancel();
    Finish().IgnoreError();
  }

  bool Write(const Message& request) override {
    const grpc::ByteBuffer bytes = ToBuffer(request.SerializeAsString());
    return queue_.Await([&](void* tag) { stream_->Write(bytes, tag); });
  }

  void EndWrites() override {
    queue_.Await([&](void* tag) { stream_->WritesDone(tag); });
  }

  bool Read(Message& response) override {
    grpc::ByteBuffer bytes;
    if (!queue_.Await([&](void* tag) { stream_->Read(&bytes, tag); })) {
      return false;
    }
    garbled_ = !Decode(bytes, response);
    if (garbled_) context_.TryCancel();
    return !garbled_;
  }

  absl::Status Finish() override {
    finished_ = true;
    grpc::Status status;
    queue_.Await([&](void* tag) { stream_->Finish(&status, tag); });
    if (garbled_) {
      return absl::InternalError("the server's answer cannot be decoded");
    }
    // A server that stops cancels its calls.
    if (status.error_code() == grpc::UNAVAILABLE ||
        status.error_code() == grpc::CANCELLED) {
      return absl::UnavailableError(
          absl::StrCat("the server at ", address_,
                       " is not available: ", Explain(status.error_message())));
    }
    return ExplainProxy(status.error_message())
        .value_or(
            absl::Status(static_cast<absl::StatusCode>(status.error_code()),
                         status.error_message()));
  }

 private:
  const std::string address_;
  BlockingQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  bool garbled_ = false;
  bool finished_ = false;
};

class GrpcClient final : public Client {
 public:
  GrpcClient(const HostAndPort& address, bool tls, std::string token)
      : address_(address.text()), token_(std::move(token)) {
    grpc::ChannelArguments arguments;
    arguments.SetMaxReceiveMessageSize(MaxServiceMessage(kMaxUploadMebibytes));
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
    grpc::GenericStub stub(channel_);
    return std::make_unique<GrpcStream>(stub, request, address_, token_);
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
