// What a command takes, and what the user gave it.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/platform/status.h"

namespace unoref {

struct Flag {
  enum class Type : uint8_t {
    kSwitch,
    kNumber,
    kText,
    kList,   // Repeated; an array in a file.
    kTable,  // Repeated KEY=VALUE; a table in a file.
    // These have no `--name`, only their place on the command line.
    kOperand,
    kOptionalOperand,
    kOptionalOperands,
    kOperands,
    kRest,  // Operands for another program, which may look like flags.
  };

  bool is_operand() const { return type >= Type::kOperand; }
  bool takes_one_value() const { return type < Type::kList; }
  // "--seats", or for an operand "DIR".
  std::string typed() const { return is_operand() ? value_name : "--" + name; }

  std::string name;
  Type type;
  std::string value_name;
  // For a switch, what it does; otherwise, what the value is. A shell offers
  // the words of one that only lists them: "add, revoke or list".
  std::string help;
  std::string fallback = {};  // In words, for the help.
};

struct Value {
  // The text as a path from the current folder.
  std::string path() const;

  std::string text;
  std::string place;      // "--seats", or "contest.toml:3: seats"
  std::string directory;  // Of the file that it came from, or empty.
};

class Arguments {
 public:
  void Add(const std::string& name, Value value);

  bool Has(const std::string& name) const { return Find(name) != nullptr; }
  // The last value given, or null.
  const Value* Find(const std::string& name) const;
  const std::vector<Value>& All(const std::string& name) const;

  // If the command line has this flag, says on standard error that it has no
  // effect. A file's keys give way to flags without a word.
  void SayUnused(const std::string& name, absl::string_view reason) const;

  bool Switch(const std::string& name) const { return Text(name) == "true"; }
  std::string Text(const std::string& name) const;
  absl::StatusOr<int> Int(const std::string& name, int least, int most,
                          int fallback) const;

  // Reads the value, or else `fallback`, with a function from text to StatusOr.
  template <typename Parse>
  auto Read(const std::string& name, const std::string& fallback,
            Parse parse) const -> decltype(parse(fallback)) {
    const Value* value = Find(name);
    if (value == nullptr) return parse(fallback);
    return At(value->place, parse(value->text));
  }

 private:
  std::map<std::string, std::vector<Value>> values_;
};

}  // namespace unoref
