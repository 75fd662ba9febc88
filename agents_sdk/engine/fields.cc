#include "agents_sdk/engine/fields.h"

namespace unoref::engine {
namespace {

enum WireType : uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };

void AddVarint(uint64_t value, std::string& out) {
  for (; value >= 0x80; value >>= 7) out += static_cast<char>(value | 0x80);
  out += static_cast<char>(value);
}

absl::string_view Take(uint64_t size, absl::string_view& bytes) {
  if (size > bytes.size()) throw BadField("encoding");
  const absl::string_view taken = bytes.substr(0, size);
  bytes.remove_prefix(size);
  return taken;
}

uint64_t TakeVarint(absl::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint64_t byte = static_cast<uint8_t>(Take(1, bytes)[0]);
    value |= (byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
  throw BadField("encoding");
}

}  // namespace

void AddNumber(int field, uint32_t number, std::string& out) {
  AddVarint(field << 3 | kVarint, out);
  AddVarint(number, out);
}

void AddMessage(int field, absl::string_view message, std::string& out) {
  AddVarint(field << 3 | kSized, out);
  AddVarint(message.size(), out);
  absl::StrAppend(&out, message);
}

FieldReader::FieldReader(absl::string_view bytes) {
  while (!bytes.empty()) {
    const uint64_t tag = TakeVarint(bytes);
    const uint64_t type = tag & 7;
    const absl::string_view rest = bytes;
    if (type == kVarint) {
      TakeVarint(bytes);
      fields_.push_back({tag >> 3, rest.substr(0, rest.size() - bytes.size())});
    } else if (type == kSized) {
      const uint64_t size = TakeVarint(bytes);
      fields_.push_back({tag >> 3, Take(size, bytes)});
    } else if (type == kFixed32 || type == kFixed64) {
      Take(type == kFixed32 ? 4 : 8, bytes);
    } else {
      throw BadField("encoding");
    }
  }
}

std::vector<absl::string_view> FieldReader::Messages(int field) const {
  std::vector<absl::string_view> found;
  for (const auto& [number, bytes] : fields_) {
    if (number == static_cast<uint64_t>(field)) found.push_back(bytes);
  }
  return found;
}

absl::string_view FieldReader::Message(int field, const char* name) const {
  const std::vector<absl::string_view> found = Messages(field);
  if (found.empty()) throw BadField(name);
  return found.back();
}

std::vector<int> FieldReader::Numbers(int field, const char* name, int least,
                                      int most) const {
  std::vector<int> numbers;
  for (absl::string_view packed : Messages(field)) {
    while (!packed.empty()) {
      const auto number = static_cast<int64_t>(TakeVarint(packed));
      if (number < least || number > most) throw BadField(name);
      numbers.push_back(static_cast<int>(number));
    }
  }
  return numbers;
}

int FieldReader::Signed(int field, const char* name, int most) const {
  const int zigzag = Number(field, name, 0, 2 * most);
  if (zigzag % 2 == 0) return zigzag / 2;
  if (zigzag > 1) throw BadField(name);
  return -1;
}

}  // namespace unoref::engine
