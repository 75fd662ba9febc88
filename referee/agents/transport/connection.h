// One gRPC connection to one agent: the greeting, then the stream or unary
// calls. Everything runs on the thread that polls the completion queue.
#pragma once

#include <grpcpp/generic/generic_stub.h>

#include <deque>
#include <functional>
#include <list>
#include <memory>
#include <string>

#include "referee/agents/source/spec.h"
#include "referee/play/match/network.h"

namespace unoref {

// A tag on the completion queue. Whoever takes it from the queue owns it.
using Completion = std::function<void(bool ok)>;

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  // Called only from completions, and never after `Close` or `on_down`.
  struct Handlers {
    std::function<void(int capacity)> on_up;
    std::function<void(const wire::PlayResponse&)> on_answers;
    std::function<void(const Loss&)> on_down;
    // In place of `on_down`, if nothing served the greeting.
    std::function<void(const std::string& cause)> on_unreachable;
  };

  Connection(Target target, grpc::CompletionQueue& queue, Handlers handlers);

  // `serial` is as in GreetRequest.
  void Greet(bool serial);
  void Send(absl::string_view encoded_batch);

  // Lets the agent hear what is still queued. `busy` turns false when it has.
  void SayGoodbye();
  bool busy() const;

  // Cancels every call. Their completions keep the object alive.
  void Close();

 private:
  struct UnaryCall {
    grpc::ClientContext context;
    std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader;
    grpc::ByteBuffer response;
    grpc::Status status;
  };

  // A batch, a decision or an ending that has yet to go out.
  struct Outgoing {
    grpc::ByteBuffer bytes;
    bool is_ending = false;
    uint64_t id = 0;
  };

  template <typename Handler>
  Completion* Then(Handler handler);
  template <typename Handler>
  void Call(const char* method, const grpc::ByteBuffer& request,
            Handler handler);

  void OnGreeting(UnaryCall& call);
  void Enqueue(const Outgoing& outgoing);
  Outgoing Dequeue();
  void Lose(const Loss& loss);
  void Lose(const grpc::Status& status);

  void OpenStream(int capacity);
  void Read();
  void Write();

  void CallNext();
  void OnDecision(uint64_t id, UnaryCall& call);

  grpc::GenericStub stub_;
  grpc::CompletionQueue& queue_;
  Handlers handlers_;
  bool closed_ = false;
  bool leaving_ = false;

  std::deque<Outgoing> outgoing_;
  size_t outgoing_size_ = 0;
  // A write, or a call of Observe, is under way, and what follows must wait.
  bool sending_ = false;

  grpc::ClientContext stream_context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
  grpc::ByteBuffer incoming_;
  grpc::Status stream_status_;

  std::list<UnaryCall> calls_;
  wire::Rules rules_;
  bool observes_ = true;
};

}  // namespace unoref
