// Each gRPC call, who may make it, and the part of the server that answers.
#ifndef REFEREE_SERVER_GRPC_CALLS_H_
#define REFEREE_SERVER_GRPC_CALLS_H_

#include <grpcpp/server_builder.h>

#include <memory>
#include <vector>

#include "referee/server/service.h"

namespace unoref {

// Each call in progress takes a thread.
inline constexpr int kMaxCalls = 1024;

// Those of service.proto and of worker.proto.
std::vector<std::unique_ptr<grpc::Service>> MakeGrpcCalls(Service& service);

}  // namespace unoref

#endif  // REFEREE_SERVER_GRPC_CALLS_H_
