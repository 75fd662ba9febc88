#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "referee/game/rules/options.h"
#include "referee/game/rules/round.h"

namespace google::protobuf {
class Message;
}

namespace unoref {

using Json = nlohmann::ordered_json;

// On one line and in ASCII, so that no text in it can act on a terminal.
std::string Dump(const Json& json);

// Every option, as a case's `rules` takes them.
Json ToJson(const Options& options);

// The state that `judge` prints.
Json ToJson(const Round& round);

// Unlike protobuf's own, this has numbers as numbers, fields under the proto's
// names even when they are zero, and enums as lower-case words. Its lists must
// be of messages, strings or int64s.
Json ToJson(const google::protobuf::Message& message);

}  // namespace unoref
