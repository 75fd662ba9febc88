#include "referee/server/messages.h"

#include "absl/strings/ascii.h"
#include "referee/chance/secret.h"
#include "referee/text/parse.h"

namespace unoref {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

std::string EnumWord(const google::protobuf::EnumValueDescriptor& value) {
  const size_t prefix = value.type()->value(0)->name().rfind("UNSPECIFIED");
  return absl::AsciiStrToLower(value.name().substr(prefix));
}

Json FieldJson(const Message& message, const FieldDescriptor* field) {
  const auto& read = *message.GetReflection();
  if (field->is_repeated()) {
    Json list = Json::array();
    for (int i = 0; i < read.FieldSize(message, field); ++i) {
      list.push_back(ToJson(read.GetRepeatedMessage(message, field, i)));
    }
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

std::string RandomId() { return ToHex(FreshSecret()).substr(0, 32); }

absl::StatusOr<std::string> RequestId(const std::string& given) {
  if (given.size() > 100) return BadInput("request_id: it has over 100 bytes");
  return given.empty() ? RandomId() : given;
}

absl::StatusOr<int> PageSize(int given) {
  if (given < 0) return BadInput("page_size: it is negative");
  return given == 0 ? 50 : std::min(given, 500);
}

absl::StatusOr<int> PageNumber(const std::string& token, int fallback) {
  if (token.empty()) return fallback;
  if (const auto number = ParseInt(token, 0, kNoBound - 1000); number.ok())
    return number;
  return BadInput("page_token: it is not from this list");
}

Json ToJson(const Message& message) {
  Json json = Json::object();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    json[field->name()] = FieldJson(message, field);
  }
  return json;
}

}  // namespace unoref
