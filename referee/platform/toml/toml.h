// Reads the small TOML files that users write, as a flat list of entries.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

inline constexpr size_t kMaxTomlSize = size_t{1} << 20;

struct TomlEntry {
  enum class Type : uint8_t { kString, kNumber, kBool, kArray, kTable, kOther };

  std::string key;
  std::string place;  // "FILE:LINE"
  Type type = Type::kOther;
  std::string text;
  bool whole = false;  // A number with neither a point nor an exponent.
  // Of a top-level array or table, and of one in such a table. Anything nested
  // deeper is left empty.
  std::vector<TomlEntry> items;
};

// Entries come in the order of the file.
absl::StatusOr<std::vector<TomlEntry>> ParseToml(const std::string& path,
                                                 absl::string_view text);

}  // namespace unoref
