#include "replay/transcript/json.h"

#include "absl/strings/ascii.h"
#include "google/protobuf/message.h"
#include "referee/game/rules/notation.h"

namespace unoref {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::string EnumWord(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix = value.type()->value(0)->name().rfind("UNSPECIFIED");
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

Json ItemJson(const Message& message, const FieldDescriptor* field, int i) {
  const auto& read = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT64:
      return read.GetRepeatedInt64(message, field, i);
    case FieldDescriptor::CPPTYPE_STRING:
      return read.GetRepeatedString(message, field, i);
    default:
      return ToJson(read.GetRepeatedMessage(message, field, i));
  }
}

Json FieldJson(const Message& message, const FieldDescriptor* field) {
  const auto& read = *message.GetReflection();
  if (field->is_repeated()) {
    Json list = Json::array();
    for (int i = 0; i < read.FieldSize(message, field); ++i)
      list.push_back(ItemJson(message, field, i));
    return list;
  }
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return read.GetInt32(message, field);
    case FieldDescriptor::CPPTYPE_INT64:
      return read.GetInt64(message, field);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return read.GetDouble(message, field);
    case FieldDescriptor::CPPTYPE_BOOL:
      return read.GetBool(message, field);
    case FieldDescriptor::CPPTYPE_ENUM:
      return EnumWord(*read.GetEnum(message, field));
    case FieldDescriptor::CPPTYPE_STRING:
      return read.GetString(message, field);
    default:
      return ToJson(read.GetMessage(message, field));
  }
}

}  // namespace

std::string Dump(const Json& json) {
  return json.dump(-1, ' ', /*ensure_ascii=*/true,
                   Json::error_handler_t::replace);
}

Json ToJson(const Options& options) {
  Json json;
  for (const auto& [key, value] : ListOptions(options)) {
    // Numbers and switches are written as JSON writes them.
    json[key] = Json::accept(value) ? Json::parse(value) : Json(value);
  }
  return json;
}

Json ToJson(const Round& round) {
  const Board& board = round.board();
  Json json = {
      {"hands", Json::array()},         {"top", ToText(board.top())},
      {"colour", ToText(board.colour)}, {"direction", board.direction},
      {"pending", board.pending},       {"draw_pile", board.draw_pile_size},
      {"prompt", ToText(board.prompt)}, {"asked", Json::array()}};
  for (const Seat seat : AllSeats(board.seats)) {
    json["hands"].push_back(ToText(round.hidden().hands[seat].sorted()));
  }
  for (const Seat seat : round.asked()) json["asked"].push_back(seat);
  if (round.over()) {
    json["winner"] = round.winner();
    const PerSeat<int> points = round.Points();
    json["points"] = std::vector(points.begin(), points.begin() + board.seats);
  }
  return json;
}

Json ToJson(const Message& message) {
  Json json = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (!field->has_presence() ||
        message.GetReflection()->HasField(message, field)) {
      json[field->name()] = FieldJson(message, field);
    }
  }
  return json;
}

}  // namespace unoref
