// The baseline: gRPC between two processes on a Unix socket, with no game.
//
//   echo serve ADDRESS
//   echo ask ADDRESS,... BATCH IN_FLIGHT [opaque]    prints requests a second
// Several servers get batches in turn. Each request is a typical decision of
// 110 bytes, and the server answers with its first legal action. With `opaque`,
// it is 110 bytes that nobody decodes.
#include <google/protobuf/text_format.h>
#include <grpcpp/grpcpp.h>

#include <chrono>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

#include "unoref/agent/v1/agent.grpc.pb.h"

namespace {

namespace v1 = unoref::agent::v1;

constexpr size_t kRequestSize = 110;

constexpr const char* kDecision = R"(
    id: 140737488355328  match_id: 140737488355328  seed: 1  prompt: 2
    view {
      seat: 1  hand: [17, 22, 35, 42, 51, 69]  hand_sizes: [4, 6]
      discards: [16, 18, 34, 39, 55, 58, 49, 65, 70, 72, 66, 67, 19, 20, 24, 21, 37]
      colour: 2  direction: 1  draw_pile_size: 85  turn: 1  previous_colour: 1
      scores: [120, 85]  round: 4  turns: 17
    }
    legal { kind: 1  cards: 35 }  legal { kind: 1  cards: 42 }  legal { kind: 2 }
    events { kind: 5  seat: 1  cards: 21 }  events { kind: 5  cards: 37 })";

class Echo final : public v1::AgentService::Service {
  grpc::Status Play(grpc::ServerContext* /*context*/,
                    grpc::ServerReaderWriter<v1::PlayResponse, v1::PlayRequest>*
                        stream) override {
    v1::PlayRequest batch;
    v1::PlayResponse answers;
    while (stream->Read(&batch)) {
      answers.Clear();
      for (const v1::DecideRequest& decision : batch.decisions()) {
        v1::DecideResponse& answer = *answers.add_answers();
        answer.set_id(decision.id());
        if (decision.legal().empty()) continue;
        *answer.mutable_action() = decision.legal(0);
      }
      stream->Write(answers);
    }
    return grpc::Status::OK;
  }
};

int Serve(const std::string& address) {
  Echo echo;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.RegisterService(&echo).BuildAndStart()->Wait();
  return 0;
}

struct Call {
  grpc::ClientContext context;
  std::unique_ptr<v1::AgentService::Stub> stub;
  std::unique_ptr<grpc::ClientReaderWriter<v1::PlayRequest, v1::PlayResponse>>
      stream;
};

int Ask(const std::string& addresses, int batch_size, int in_flight,
        bool opaque) {
  v1::DecideRequest decision;
  if (opaque) {
    v1::DecideRequest::GetReflection()
        ->MutableUnknownFields(&decision)
        ->AddLengthDelimited(15, std::string(kRequestSize - 2, 'x'));
  } else {
    if (!google::protobuf::TextFormat::ParseFromString(kDecision, &decision)) {
      std::abort();
    }
  }
  if (decision.ByteSizeLong() != kRequestSize) {
    std::cerr << "the request has " << decision.ByteSizeLong() << " bytes\n";
    return 1;
  }
  v1::PlayRequest batch;
  for (int i = 0; i < batch_size; ++i) *batch.add_decisions() = decision;

  std::deque<Call> calls;
  std::istringstream list(addresses);
  for (std::string address; std::getline(list, address, ',');) {
    Call& call = calls.emplace_back();
    call.context.set_wait_for_ready(true);
    call.stub = v1::AgentService::NewStub(
        grpc::CreateChannel(address, grpc::InsecureChannelCredentials()));
    call.stream = call.stub->Play(&call.context);
  }
  const auto stream = [&](size_t turn) -> auto& {
    return *calls[turn % calls.size()].stream;
  };
  for (int turn = 0; turn < in_flight; ++turn) stream(turn).Write(batch);
  v1::PlayResponse answers;
  auto start = std::chrono::steady_clock::now();
  std::chrono::duration<double> elapsed{0};
  double answered = 0;
  for (size_t turn = 0; elapsed.count() < 2; ++turn) {
    if (!stream(turn).Read(&answers) || !stream(turn + in_flight).Write(batch))
      return 1;
    // Each server's first batch is slow.
    if (turn < calls.size()) {
      start = std::chrono::steady_clock::now();
      continue;
    }
    answered += answers.answers_size();
    elapsed = std::chrono::steady_clock::now() - start;
  }
  for (Call& call : calls) call.context.TryCancel();
  std::cout << answered / elapsed.count() << "\n";
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "serve") return Serve(words[1]);
  if (words.size() < 4 || words[0] != "ask") return 2;
  return Ask(words[1], std::stoi(words[2]), std::stoi(words[3]),
             words.size() > 4);
}
