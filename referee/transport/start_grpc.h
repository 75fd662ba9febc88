#ifndef REFEREE_TRANSPORT_START_GRPC_H_
#define REFEREE_TRANSPORT_START_GRPC_H_

#include <grpc/grpc.h>

#include <mutex>

namespace unoref {

// Call it before any other use of gRPC.
inline void StartGrpc() {
  static std::once_flag once;
  // It is never shut down, since that waits ten seconds for a poller if a write
  // has ever filled a socket.
  std::call_once(once, grpc_init);
}

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_START_GRPC_H_
