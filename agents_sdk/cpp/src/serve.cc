#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <mutex>
#include <vector>

#include "agents_sdk/cpp/src/outbox.h"
#include "agents_sdk/cpp/src/roster.h"
#include "unoref/agent.h"
#include "unoref/agent/v1/agent.grpc.pb.h"

namespace unoref::sdk {
namespace {

namespace v1 = agent::v1;
using Stream = grpc::ServerReaderWriter<v1::PlayResponse, v1::PlayRequest>;

// How long an answer may wait for company.
std::chrono::microseconds Patience(const v1::Rules& rules) {
  const int64_t move_time = rules.move_time_micros();
  return std::chrono::microseconds(
      std::clamp<int64_t>(move_time == 0 ? 5000 : move_time / 20, 50, 5000));
}

// Decodes each batch into the same memory, which is twice as quick as the heap.
class BatchReader {
 public:
  explicit BatchReader(Stream& stream) : stream_(stream) {}

  // Valid until the next call; null at the end of the stream.
  v1::PlayRequest* Next() {
    arena_.Reset();
    auto* batch =
        google::protobuf::Arena::CreateMessage<v1::PlayRequest>(&arena_);
    return stream_.Read(batch) ? batch : nullptr;
  }

 private:
  Stream& stream_;
  std::vector<char> memory_ = std::vector<char>(size_t{1} << 20);
  google::protobuf::Arena arena_{memory_.data(), memory_.size()};
};

class Service final : public v1::AgentService::Service {
 public:
  Service(const Author& author, const ServeOptions& options)
      : author_(author), options_(options), unary_roster_(author) {}

  grpc::Status Greet(grpc::ServerContext* /*context*/,
                     const v1::GreetRequest* /*request*/,
                     v1::GreetResponse* response) override {
    response->set_name(options_.name);
    response->set_streams(true);
    response->set_capacity(options_.capacity);
    return grpc::Status::OK;
  }

  grpc::Status Decide(grpc::ServerContext* /*context*/, const Decision* request,
                      v1::DecideResponse* response) override {
    const std::scoped_lock lock(unary_mutex_);
    response->set_id(request->id());
    FillResponse(unary_roster_.Decide(*request), *response);
    return grpc::Status::OK;
  }

  grpc::Status Observe(grpc::ServerContext* /*context*/, const Ending* request,
                       v1::ObserveResponse* /*response*/) override {
    const std::scoped_lock lock(unary_mutex_);
    unary_roster_.Observe(*request);
    return grpc::Status::OK;
  }

  grpc::Status Play(grpc::ServerContext* /*context*/, Stream* stream) override {
    BatchReader reader(*stream);
    v1::PlayRequest* batch = reader.Next();
    if (batch == nullptr) return grpc::Status::OK;
    v1::Rules rules = batch->rules();
    Roster roster(author_);
    Outbox outbox([&](const auto& answers) { return stream->Write(answers); },
                  Patience(rules));
    for (; batch != nullptr && !outbox.broken(); batch = reader.Next()) {
      for (const Ending& ending : batch->endings()) roster.Observe(ending);
      for (int i = 0; i < batch->decisions_size() && !outbox.broken(); ++i) {
        // Lends the rules to the decision, rather than copy them each time.
        Decision& decision = *batch->mutable_decisions(i);
        decision.unsafe_arena_set_allocated_rules(&rules);
        outbox.Add(decision.id(), roster.Decide(decision),
                   /*last=*/i + 1 == batch->decisions_size());
      }
    }
    return grpc::Status::OK;
  }

 private:
  const Author& author_;
  const ServeOptions& options_;
  std::mutex unary_mutex_;
  Roster unary_roster_;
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
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  Service service(author, options);
  grpc::ServerBuilder builder;
  int port = 0;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials(), &port);
  // Two bots would otherwise share one port without a word.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.RegisterService(&service);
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
  server->Wait();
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
