#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <thread>

#include "absl/synchronization/mutex.h"
#include "agents_sdk/cpp/src/batch_reader.h"
#include "agents_sdk/cpp/src/outbox.h"
#include "agents_sdk/cpp/src/roster.h"
#include "referee/platform/threads/mutex.h"
#include "referee/platform/threads/signal.h"
#include "unoref/agent.h"
#include "unoref/agent/v1/agent.grpc.pb.h"

namespace unoref::sdk {
namespace {

namespace v1 = agent::v1;

// Play is served with its requests still encoded, so that the first decision
// of a batch need not wait for the last to be decoded.
using RawPlayService =
    v1::AgentService::WithRawMethod_Play<v1::AgentService::Service>;

// One call of Play. Each method waits, and no two may be under way at once.
class Stream {
 public:
  ~Stream() { queue_.Shutdown(); }

  // `calls` will tell when the next call has come.
  void Request(RawPlayService& service, grpc::ServerCompletionQueue& calls) {
    service.RequestPlay(&context_, &stream_, &queue_, &calls, this);
  }

  bool Read(grpc::ByteBuffer& request) {
    stream_.Read(&request, this);
    return Await(queue_);
  }

  bool Write(const v1::PlayResponse& response) {
    const grpc::Slice bytes(response.SerializeAsString());
    stream_.Write({&bytes, 1}, this);
    return Await(queue_);
  }

  void Finish(const grpc::Status& status) {
    stream_.Finish(status, this);
    Await(queue_);
  }

 private:
  static bool Await(grpc::CompletionQueue& queue) {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  grpc::CompletionQueue queue_;
  grpc::ServerContext context_;
  grpc::ServerAsyncReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer> stream_{
      &context_};
};

// How long an answer may wait for company.
std::chrono::microseconds Patience(const v1::Rules& rules) {
  const int64_t move_time = rules.move_time_micros();
  return std::chrono::microseconds(
      std::clamp<int64_t>(move_time == 0 ? 5000 : move_time / 20, 50, 5000));
}

class Service final : public RawPlayService {
 public:
  Service(const Author& author, const ServeOptions& options)
      : author_(author), options_(options), unary_roster_(author) {}

  // Gives each call of Play a thread, for as long as the server runs.
  void ServeStreams(grpc::ServerCompletionQueue& calls) {
    while (true) {
      auto stream = std::make_unique<Stream>();
      stream->Request(*this, calls);
      if (!AwaitCall(calls)) return;
      std::thread([this, stream = std::move(stream)] {
        stream->Finish(PlayEncoded(*stream));
      }).detach();
    }
  }

  grpc::Status Greet(grpc::ServerContext* /*context*/,
                     const v1::GreetRequest* /*request*/,
                     v1::GreetResponse* response) override {
    other_calls_.Notify();
    response->set_name(options_.name);
    response->set_streams(true);
    response->set_capacity(options_.capacity);
    return grpc::Status::OK;
  }

  grpc::Status Decide(grpc::ServerContext* /*context*/, const Decision* request,
                      v1::DecideResponse* response) override {
    other_calls_.Notify();
    const MutexLock lock(unary_mutex_);
    response->set_id(request->id());
    FillResponse(unary_roster_.Decide(*request), *response);
    return grpc::Status::OK;
  }

  grpc::Status Observe(grpc::ServerContext* /*context*/, const Ending* request,
                       v1::ObserveResponse* /*response*/) override {
    const MutexLock lock(unary_mutex_);
    unary_roster_.Observe(*request);
    return grpc::Status::OK;
  }

 private:
  // Any thread that waits on gRPC reads for all, and must then wake the one
  // that a message is for. So while a stream is busy and nobody else calls,
  // this leaves the reading to that stream's own thread.
  bool AwaitCall(grpc::ServerCompletionQueue& calls) {
    constexpr std::chrono::seconds kLook(1);
    for (int64_t seen = other_calls_.count();;) {
      if (batches_.exchange(0) > 1) other_calls_.Await(seen, kLook);
      const int64_t before = std::exchange(seen, other_calls_.count());
      const bool called = seen != before;
      const auto wait =
          batches_ > 1 && !called ? std::chrono::seconds(0) : kLook;
      void* tag = nullptr;
      bool ok = false;
      const auto status =
          calls.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + wait);
      if (status != grpc::CompletionQueue::TIMEOUT)
        return status == grpc::CompletionQueue::GOT_EVENT && ok;
    }
  }

  grpc::Status PlayEncoded(Stream& stream) {
    Roster roster(author_);
    BatchReader batch;
    std::optional<Outbox> outbox;
    const auto write = [&](const auto& answers) {
      return stream.Write(answers);
    };
    const auto garbled = [] {
      return grpc::Status(grpc::INVALID_ARGUMENT,
                          "the batch cannot be decoded");
    };
    grpc::Slice bytes;
    for (grpc::ByteBuffer buffer; stream.Read(buffer);) {
      if (!buffer.DumpToSingleSlice(&bytes).ok() ||
          !batch.Open(
              {reinterpret_cast<const char*>(bytes.begin()), bytes.size()})) {
        return garbled();
      }
      ++batches_;
      if (!outbox) outbox.emplace(write, Patience(batch.rules()));
      for (const Ending& ending : batch.endings()) roster.Observe(ending);
      for (size_t i = 0; i < batch.decisions() && !outbox->broken(); ++i) {
        const Decision* decision = batch.Read(i);
        if (decision == nullptr) return garbled();
        outbox->Add(decision->id(), roster.Decide(*decision),
                    /*last=*/i + 1 == batch.decisions());
      }
    }
    return grpc::Status::OK;
  }

  const Author& author_;
  const ServeOptions& options_;
  std::atomic<int64_t> batches_ = 0;  // Lately.
  Signal other_calls_;
  Mutex unary_mutex_;
  Roster unary_roster_ ABSL_GUARDED_BY(unary_mutex_);
};

int ServeAuthor(const Author& author, const ServeOptions& options) {
  std::string address = options.address;
  const char* from_referee = std::getenv("UNOREF_ADDRESS");
  if (address.empty() && from_referee != nullptr) address = from_referee;
  if (address.empty()) {
    std::cerr << options.name
              << ": no address to listen on; let `unoref run` start this "
                 "program, or set UNOREF_ADDRESS, such as 127.0.0.1:50051\n";
    return 2;
  }
  // Debian builds Abseil with this check on, and gRPC takes many locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  Service service(author, options);
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  // Two bots would otherwise share one port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  // A window for any batch, in place of pings to find its size.
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_STREAM_LOOKAHEAD_BYTES, 4 << 20);
  builder.RegisterService(&service);
  const auto calls = builder.AddCompletionQueue();
  const std::unique_ptr<grpc::Server> server = builder.BuildAndStart();
  if (!server || port == 0) {
    std::cerr << options.name << ": cannot listen on " << address
              << "; it must be a free HOST:PORT or a unix:PATH\n";
    return 3;
  }
  if (!address.starts_with("unix:")) {
    address =
        address.substr(0, address.rfind(':')) + ":" + std::to_string(port);
  }
  std::cerr << options.name + " is listening on " + address + "\n";
  service.ServeStreams(*calls);
  return 0;
}

}  // namespace

int Serve(const std::function<Answer(const Decision&)>& decide,
          const ServeOptions& options) {
  return ServeAuthor({.decide = decide, .make_bot = nullptr}, options);
}

int Serve(const std::function<std::unique_ptr<Bot>()>& make_bot,
          const ServeOptions& options) {
  return ServeAuthor({.decide = nullptr, .make_bot = make_bot}, options);
}

}  // namespace unoref::sdk
