#pragma once

#include <string>

#include "referee/platform/status.h"
#include "referee/platform/system/random.h"

namespace unoref {

// The given one, or else a random one.
inline absl::StatusOr<std::string> RequestId(const std::string& given) {
  if (given.size() > 100) return BadInput("request_id: it has over 100 bytes");
  return given.empty() ? RandomId() : given;
}

}  // namespace unoref
