#include "referee/agents/transport/connection.h"

#include <grpcpp/create_channel.h>
#include <grpcpp/create_channel_posix.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/credentials.h>

#include <array>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "referee/agents/transport/byte_buffer.h"
#include "referee/platform/text/unicode.h"

namespace unoref {
namespace {

constexpr size_t kMaxOutgoing = size_t{64} << 20;
constexpr size_t kMaxIncoming = size_t{32} << 20;

std::string Uri(const Address& address) {
  if (!address.path.empty()) {
    return "unix:" +
           absl::StrReplaceAll(address.path,
                               {{"%", "%25"}, {"?", "%3F"}, {"#", "%23"}});
  }
  // A started agent's port needs no resolver.
  return (address.host.host == "127.0.0.1" ? "ipv4:" : "dns:///") +
         address.host.text();
}

std::shared_ptr<grpc::Channel> Dial(Target target) {
  const Address& address = target.address;
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageSize);
  // gRPC checks a message's size only once it holds all of it, and before it
  // inflates it. These two bound the memory.
  arguments.SetResourceQuota(grpc::ResourceQuota().Resize(kMaxIncoming));
  arguments.SetInt(GRPC_ARG_ENABLE_PER_MESSAGE_DECOMPRESSION, 0);
  arguments.SetInt(GRPC_COMPRESSION_CHANNEL_ENABLED_ALGORITHMS_BITSET, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, address.tls ? 1 : 0);
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  // A fixed window, since a ping to find its size wakes the agent.
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 2 * kMaxMessageSize);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Some servers refuse a socket's path as the authority.
  if (!address.path.empty()) {
    arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  }
  if (target.socket.valid()) {
    return grpc::CreateCustomInsecureChannelFromFd(
        "localhost", target.socket.Release(), arguments);
  }
  return grpc::CreateCustomChannel(Uri(address),
                                   address.tls
                                       ? grpc::SslCredentials({})
                                       : grpc::InsecureChannelCredentials(),
                                   arguments);
}

std::string MethodPath(const char* method) {
  return absl::StrCat("/unoref.agent.v1.AgentService/", method);
}

std::string Describe(const grpc::Status& status) {
  const auto code = static_cast<absl::StatusCode>(status.error_code());
  return absl::StrCat(absl::StatusCodeToString(code), ": ",
                      Shortened(status.error_message(), 400));
}

bool IsGone(const grpc::Status& status) {
  return status.error_code() == grpc::UNAVAILABLE ||
         status.error_code() == grpc::CANCELLED;
}

}  // namespace

Connection::Connection(Target target, grpc::CompletionQueue& queue,
                       Handlers handlers)
    : stub_(Dial(std::move(target))),
      queue_(queue),
      handlers_(std::move(handlers)) {}

template <typename Handler>
Completion* Connection::Then(Handler handler) {
  return new Completion([self = shared_from_this(), handler](bool ok) {
    if (!self->closed_) handler(ok);
  });
}

template <typename Handler>
void Connection::Call(const char* method, const grpc::ByteBuffer& request,
                      Handler handler) {
  const auto call = calls_.emplace(calls_.end());
  call->reader = stub_.PrepareUnaryCall(&call->context, MethodPath(method),
                                        request, &queue_);
  call->reader->StartCall();
  call->reader->Finish(&call->response, &call->status,
                       Then([this, call, handler](bool) {
                         handler(*call);
                         calls_.erase(call);
                       }));
}

void Connection::Greet(bool serial) {
  wire::GreetRequest request;
  request.set_serial(serial);
  Call("Greet", ToBuffer(request.SerializeAsString()),
       [this](UnaryCall& call) { OnGreeting(call); });
}

void Connection::OnGreeting(UnaryCall& call) {
  if (call.status.error_code() == grpc::UNIMPLEMENTED)
    return handlers_.on_up(1);
  if (IsGone(call.status)) {
    Close();
    return handlers_.on_unreachable(call.status.error_message());
  }
  if (!call.status.ok()) {
    return Lose(
        {absl::StrCat("failed in Greet (", Describe(call.status), ")")});
  }
  wire::GreetResponse greeting;
  if (!Decode(call.response, greeting)) {
    return Lose({"sent a greeting that cannot be decoded", /*garbled=*/true});
  }
  if (greeting.streams()) return OpenStream(greeting.capacity());
  handlers_.on_up(greeting.capacity());
}

void Connection::Send(absl::string_view encoded_batch) {
  if (stream_) {
    Enqueue({ToBuffer(encoded_batch)});
    return Write();
  }
  wire::PlayRequest batch;
  // The referee has just encoded it.
  std::ignore = batch.ParseFromArray(encoded_batch.data(),
                                     static_cast<int>(encoded_batch.size()));
  if (batch.has_rules()) rules_ = batch.rules();
  for (const wire::ObserveRequest& ending : batch.endings()) {
    if (!observes_) break;
    Enqueue({.bytes = ToBuffer(ending.SerializeAsString()), .is_ending = true});
  }
  for (wire::DecideRequest& decision : *batch.mutable_decisions()) {
    *decision.mutable_rules() = rules_;
    Enqueue(
        {.bytes = ToBuffer(decision.SerializeAsString()), .id = decision.id()});
  }
  CallNext();
}

void Connection::Enqueue(const Outgoing& outgoing) {
  // An agent this far behind has stopped reading, and will lose on time.
  if (outgoing_size_ > kMaxOutgoing) return;
  outgoing_.push_back(outgoing);
  outgoing_size_ += outgoing.bytes.Length();
}

Connection::Outgoing Connection::Dequeue() {
  Outgoing next = outgoing_.front();
  outgoing_.pop_front();
  outgoing_size_ -= next.bytes.Length();
  return next;
}

void Connection::SayGoodbye() {
  leaving_ = true;
  if (stream_) Write();
}

bool Connection::busy() const { return !closed_ && (stream_ || sending_); }

void Connection::Close() {
  closed_ = true;
  stream_context_.TryCancel();
  for (UnaryCall& call : calls_) call.context.TryCancel();
}

void Connection::Lose(const Loss& loss) {
  Close();
  handlers_.on_down(loss);
}

void Connection::Lose(const grpc::Status& status) {
  if (status.error_code() == grpc::RESOURCE_EXHAUSTED) {
    return Lose({"sent a message of over 1 MiB", /*garbled=*/true});
  }
  if (IsGone(status)) return Lose({"exited or dropped the connection"});
  Lose({status.ok()
            ? "ended the stream"
            : absl::StrCat("ended the stream (", Describe(status), ")")});
}

void Connection::OpenStream(int capacity) {
  stream_ = stub_.PrepareCall(&stream_context_, MethodPath("Play"), &queue_);
  sending_ = true;
  stream_->StartCall(Then([this, capacity](bool ok) {
    sending_ = false;
    Read();
    if (ok) handlers_.on_up(capacity);
  }));
}

void Connection::Read() {
  stream_->Read(&incoming_, Then([this](bool ok) {
    if (!ok) {
      return stream_->Finish(&stream_status_,
                             Then([this](bool) { Lose(stream_status_); }));
    }
    // Room for a batch of answers, without a trip to the heap for each.
    alignas(8) std::array<char, 65'536> memory;
    google::protobuf::Arena arena(memory.data(), memory.size());
    auto& answers = *wire::PlayResponse::default_instance().New(&arena);
    if (!Decode(incoming_, answers)) {
      return Lose({"sent a message that cannot be decoded", /*garbled=*/true});
    }
    Read();
    handlers_.on_answers(answers);
  }));
}

void Connection::Write() {
  if (sending_ || (outgoing_.empty() && !leaving_)) return;
  sending_ = true;
  if (outgoing_.empty()) return stream_->WritesDone(Then([](bool) {}));
  // After a failure nothing more is written, and the reading side reports it.
  stream_->Write(Dequeue().bytes, Then([this](bool ok) {
                   sending_ = !ok;
                   Write();
                 }));
}

void Connection::CallNext() {
  while (!sending_ && !outgoing_.empty()) {
    const Outgoing next = Dequeue();
    if (!next.is_ending) {
      Call("Decide", next.bytes,
           [this, id = next.id](UnaryCall& call) { OnDecision(id, call); });
      continue;
    }
    sending_ = true;
    Call("Observe", next.bytes, [this](UnaryCall& call) {
      if (call.status.error_code() == grpc::UNIMPLEMENTED) observes_ = false;
      sending_ = false;
      CallNext();
    });
  }
}

void Connection::OnDecision(uint64_t id, UnaryCall& call) {
  if (IsGone(call.status)) return Lose(call.status);
  wire::PlayResponse answers;
  wire::DecideResponse& answer = *answers.add_answers();
  if (!call.status.ok()) {
    answer.set_note(Describe(call.status));
  } else if (!Decode(call.response, answer)) {
    answer.Clear();
    answer.set_note("the agent sent a message that cannot be decoded");
  }
  answer.set_id(id);
  handlers_.on_answers(answers);
}

}  // namespace unoref
