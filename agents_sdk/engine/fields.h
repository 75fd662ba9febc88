// The fields of one message in protobuf's encoding, without Protobuf's library.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "referee/game/rules/card.h"

namespace unoref::engine {

void AddNumber(int field, uint32_t number, std::string& out);
void AddMessage(int field, absl::string_view message, std::string& out);

// It never leaves messages.cc.
class BadField : public std::invalid_argument {
 public:
  explicit BadField(const char* name)
      : invalid_argument(absl::StrCat(name, " is missing or impossible")) {}
};

// A field that is missing is 0 or empty, and one that cannot be read or is out
// of range throws BadField. It borrows the bytes.
class FieldReader {
 public:
  explicit FieldReader(absl::string_view bytes);

  std::vector<absl::string_view> Messages(int field) const;
  // It must be there.
  absl::string_view Message(int field, const char* name) const;

  std::vector<int> Numbers(int field, const char* name, int least,
                           int most) const;

  // `Value` may be an enum or a bool.
  template <typename Value = int>
  Value Number(int field, const char* name, int least, int most) const {
    const std::vector<int> numbers = Numbers(field, name, least, most);
    if (numbers.empty() && least > 0) throw BadField(name);
    return static_cast<Value>(numbers.empty() ? 0 : numbers.back());
  }

  // For a sint32, from -1 to `most`.
  int Signed(int field, const char* name, int most) const;

  template <typename List = Pile>
  List Cards(int field, const char* name) const {
    List cards;
    for (const int code : Numbers(field, name, 0, kWildDrawFour.code())) {
      if (!Card::IsCode(code) || cards.full()) throw BadField(name);
      cards.push_back(Card::FromCode(code));
    }
    return cards;
  }

 private:
  // A lone number is kept as a packed list of one. None of fixed size is kept.
  struct Field {
    uint64_t number;
    absl::string_view bytes;
  };

  std::vector<Field> fields_;
};

}  // namespace unoref::engine
