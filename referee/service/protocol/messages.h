// The messages of service.proto and worker.proto.
#pragma once

#include "referee/platform/status.h"
#include "referee/platform/system/random.h"
#include "unoref/service/v1/service.pb.h"
#include "unoref/worker/v1/worker.pb.h"

namespace unoref {

namespace api = service::v1;
namespace work = worker::v1;

inline constexpr int kMaxServiceMessage = 64 << 20;

// The given one, or else a random one.
inline absl::StatusOr<std::string> RequestId(const std::string& given) {
  if (given.size() > 100) return BadInput("request_id: it has over 100 bytes");
  return given.empty() ? RandomId() : given;
}

}  // namespace unoref
