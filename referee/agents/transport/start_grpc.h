#pragma once

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <memory>

#include "absl/synchronization/mutex.h"

namespace unoref {

// Call it before any other use of gRPC.
inline void StartGrpc() {
  // Debian builds Abseil with this check on, and gRPC takes many locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // It is never shut down, since that waits ten seconds for a poller if a write
  // has ever filled a socket. The channel is never dialled. It keeps gRPC's own
  // threads, which would otherwise end with the last channel, and that waits
  // for ever if one could not be made.
  [[maybe_unused]] static const auto* const kChannel =
      new std::shared_ptr<grpc::Channel>(
          (grpc_init(),
           grpc::CreateChannel("unix:/dev/null",
                               grpc::InsecureChannelCredentials())));
}

}  // namespace unoref
