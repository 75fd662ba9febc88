#ifndef REFEREE_SERVER_REQUEST_ID_H_
#define REFEREE_SERVER_REQUEST_ID_H_

#include <string>

#include "referee/chance/secret.h"
#include "referee/status.h"

namespace unoref {

// The given one, or else a random one.
inline absl::StatusOr<std::string> RequestId(const std::string& given) {
  if (given.size() > 100) return BadInput("request_id: it has over 100 bytes");
  return given.empty() ? RandomId() : given;
}

}  // namespace unoref

#endif  // REFEREE_SERVER_REQUEST_ID_H_
