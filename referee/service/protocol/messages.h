// The messages of service.proto and worker.proto.
#pragma once

#include "unoref/service/v1/service.pb.h"
#include "unoref/worker/v1/worker.pb.h"

namespace unoref {

namespace api = service::v1;
namespace work = worker::v1;

inline constexpr int kMaxServiceMessage = 64 << 20;

}  // namespace unoref
