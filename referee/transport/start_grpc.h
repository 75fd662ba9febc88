#ifndef REFEREE_TRANSPORT_START_GRPC_H_
#define REFEREE_TRANSPORT_START_GRPC_H_

#include <grpc/grpc.h>
#include <grpc/support/log.h>

#include <cstdlib>
#include <mutex>

namespace unoref {

// Call it before any other use of gRPC.
inline void StartGrpc() {
  static std::once_flag once;
  std::call_once(once, [] {
    // What a peer sends must not reach the terminal through gRPC's own log.
    if (std::getenv("GRPC_VERBOSITY") == nullptr) {
      gpr_set_log_function([](gpr_log_func_args*) {});
    }
    // It is never shut down, since that waits ten seconds for a poller if a
    // write has ever filled a socket.
    grpc_init();
  });
}

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_START_GRPC_H_
