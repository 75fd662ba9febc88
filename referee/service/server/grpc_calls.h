// Each gRPC call, and the part of the server that answers.
#pragma once

#include <memory>
#include <vector>

#include "referee/service/server/service.h"
#include "unoref/service/v1/service.grpc.pb.h"

namespace unoref {

// Those of service.proto, contest.proto and worker.proto.
std::vector<std::unique_ptr<grpc::Service>> MakeGrpcCalls(Service& service);

}  // namespace unoref
