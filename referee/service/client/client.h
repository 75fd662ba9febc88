// Calls a server. A call is named by the type of its request.
#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/status.h"
#include "referee/service/protocol/messages.h"

namespace unoref {

// May be used from any threads at once.
class Client {
 public:
  using Message = google::protobuf::Message;

  // One thread may write while another reads.
  class Stream {
   public:
    // Cancels the call, unless it is finished.
    virtual ~Stream() = default;

    virtual bool Write(const Message& request) = 0;
    virtual void EndWrites() = 0;
    virtual bool Read(Message& response) = 0;
    // Once Read has failed, and no Write is under way.
    virtual absl::Status Finish() = 0;
  };

  // `address` is HOST:PORT or tls://HOST:PORT, and `token` may be empty.
  static absl::StatusOr<std::unique_ptr<Client>> Make(
      const std::string& address, const std::string& token);
  virtual ~Client() = default;

  // Begins a call of any kind, with its first request.
  virtual std::unique_ptr<Stream> Open(const Message& request) = 0;

  // A unary call, tried again for a while as long as it is Unavailable.
  template <typename Response>
  absl::StatusOr<Response> Call(
      const Message& request,
      std::chrono::seconds patience = std::chrono::seconds(3)) {
    Response response;
    RETURN_IF_ERROR(Call(request, response, patience));
    return response;
  }

 private:
  absl::Status Call(const Message& request, Message& response,
                    std::chrono::seconds patience);
};

}  // namespace unoref
