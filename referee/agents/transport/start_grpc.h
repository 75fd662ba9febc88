#pragma once

#include <grpc/grpc.h>

namespace unoref {

// Call it before any other use of gRPC.
inline void StartGrpc() {
  // It is never shut down, since that waits ten seconds for a poller if a write
  // has ever filled a socket.
  [[maybe_unused]] static const bool kStarted = (grpc_init(), true);
}

}  // namespace unoref
