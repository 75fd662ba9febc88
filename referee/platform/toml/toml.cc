#include "referee/platform/toml/toml.h"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref {
namespace {

using Type = TomlEntry::Type;

// The parser recurses once for each dot in a key, and has no limit of its own.
constexpr int kMaxDotsInALine = 4000;
constexpr int kMaxRepairs = 50;

TomlEntry Convert(const std::string& path, const toml::node& node, int depth) {
  TomlEntry entry;
  entry.place = absl::StrCat(path, ":", node.source().begin.line);
  if (const auto* string = node.as_string()) {
    entry.type = Type::kString;
    entry.text = string->get();
  } else if (const auto* integer = node.as_integer()) {
    entry.type = Type::kNumber;
    entry.text = absl::StrCat(integer->get());
    entry.whole = true;
  } else if (const auto* real = node.as_floating_point()) {
    entry.type = Type::kNumber;
    entry.text = absl::StrFormat("%.15g", real->get());
  } else if (const auto* boolean = node.as_boolean()) {
    entry.type = Type::kBool;
    entry.text = boolean->get() ? "true" : "false";
  } else if (node.is_date_time() || node.is_date()) {
    entry.type = Type::kString;
    std::ostringstream text;
    text << toml::toml_formatter(node);
    entry.text = text.str();
  } else if (const auto* array = node.as_array(); array && depth > 0) {
    entry.type = Type::kArray;
    for (const toml::node& item : *array) {
      entry.items.push_back(Convert(path, item, 0));
    }
  } else if (const auto* table = node.as_table(); table && depth > 0) {
    entry.type = Type::kTable;
    std::vector<const toml::key*> keys;
    for (const auto& [key, value] : *table) keys.push_back(&key);
    std::ranges::sort(keys, [](const toml::key* a, const toml::key* b) {
      return a->source().begin < b->source().begin;
    });
    for (const toml::key* key : keys) {
      entry.items.push_back(Convert(path, *table->get(*key), depth - 1));
      entry.items.back().key = key->str();
    }
  }
  return entry;
}

// TOML refuses `True` and `FALSE`, but nobody is in doubt what they mean.
bool LowerBoolean(std::string& line) {
  const size_t start = line.find_first_not_of(" \t", line.find('=') + 1);
  if (start == std::string::npos) return false;
  for (const std::string word : {"true", "false"}) {
    const std::string typed = line.substr(start, word.size());
    if (typed != word && absl::EqualsIgnoreCase(typed, word)) {
      line.replace(start, word.size(), word);
      return true;
    }
  }
  return false;
}

}  // namespace

absl::StatusOr<std::vector<TomlEntry>> ParseToml(const std::string& path,
                                                 absl::string_view text) {
  ASSIGN_OR_RETURN(const absl::string_view body,
                   At(path, WithoutByteOrderMark(text)));
  std::vector<std::string> lines = absl::StrSplit(body, '\n');
  for (size_t i = 0; i < lines.size(); ++i) {
    if (std::ranges::count(lines[i], '.') > kMaxDotsInALine) {
      return BadInput(path, ":", i + 1, ": more than ", kMaxDotsInALine,
                      " dots in one line; split it");
    }
  }
  for (int repairs = 0;; ++repairs) {
    try {
      return Convert(path, toml::parse(absl::StrJoin(lines, "\n")), 3).items;
    } catch (const toml::parse_error& error) {
      const size_t line = error.source().begin.line;
      if (repairs < kMaxRepairs && line - 1 < lines.size() &&
          LowerBoolean(lines[line - 1])) {
        continue;
      }
      return BadInput(path, ":", line, ": this is not TOML (", error.what(),
                      "); write key = value, with text and durations in "
                      "quotes, and / in paths");
    }
  }
}

}  // namespace unoref
