// What the service's requests and responses have in common.
#ifndef REFEREE_SERVER_MESSAGES_H_
#define REFEREE_SERVER_MESSAGES_H_

#include <limits>
#include <string>

#include "absl/status/statusor.h"
#include "replay/json.h"
#include "storage/records.h"

namespace unoref {

inline constexpr int kMaxServiceMessage = 64 << 20;
inline constexpr int kNoBound = std::numeric_limits<int>::max();

// 32 hexadecimal digits that nobody can guess.
std::string RandomId();

// The given one, or else a random one.
absl::StatusOr<std::string> RequestId(const std::string& given);

absl::StatusOr<int> PageSize(int given);
// A page token that is a number, or `fallback` if it is empty.
absl::StatusOr<int> PageNumber(const std::string& token, int fallback);

// Unlike protobuf's own, this has numbers as numbers, every field under the
// proto's name, and enums as lower-case words. Its lists must be of messages.
Json ToJson(const google::protobuf::Message& message);

}  // namespace unoref

#endif  // REFEREE_SERVER_MESSAGES_H_
