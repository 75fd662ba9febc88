// Each gRPC call, and the part of the server that answers.
#pragma once

#include <grpcpp/server_builder.h>

#include <memory>
#include <vector>

#include "referee/service/server/service.h"

namespace unoref {

// Those of service.proto, contest.proto and worker.proto.
std::vector<std::unique_ptr<grpc::Service>> MakeGrpcCalls(Service& service);

}  // namespace unoref
