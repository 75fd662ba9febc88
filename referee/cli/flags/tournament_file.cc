#include "referee/cli/flags/tournament_file.h"

#include <algorithm>
#include <filesystem>

#include "referee/platform/system/files.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/toml/toml.h"

namespace unoref {
namespace {

using TomlType = TomlEntry::Type;

bool IsScalar(const TomlEntry& entry) { return entry.type <= TomlType::kBool; }

// Returns how the key should have been written, or "" if it was.
std::string FindTypeError(const Flag& flag, const TomlEntry& entry) {
  const auto is_string = [](const TomlEntry& e) {
    return e.type == TomlType::kString;
  };
  switch (flag.type) {
    case Flag::Type::kSwitch:
      return entry.type == TomlType::kBool ? ""
                                           : "true or false, without quotes";
    case Flag::Type::kNumber:
      return entry.type == TomlType::kNumber ? "" : "a number, without quotes";
    case Flag::Type::kList:
      return entry.type == TomlType::kArray &&
                     std::ranges::all_of(entry.items, is_string)
                 ? ""
                 : R"(an array of strings, such as ["builtin:random", "mybot"])";
    case Flag::Type::kTable:
      return entry.type == TomlType::kTable &&
                     std::ranges::all_of(entry.items, IsScalar)
                 ? ""
             : flag.name == "rule"
                 ? "a table: [rule] on one line, then lines such as cut = true"
                 : R"(a table: [runtime] on one line, then lines such as torch = "/opt/torch")";
    default:
      if (entry.type == TomlType::kTable && flag.name == "rules") {
        return "a preset's name in quotes; the table of options is [rule]";
      }
      return entry.type <= TomlType::kNumber ? "" : "text, in quotes";
  }
}

bool Overridden(const Flag& flag, const Arguments& given) {
  if (flag.name == "seed" || flag.name == "secret-file") {
    return given.Has("seed") || given.Has("secret-file");
  }
  return flag.type != Flag::Type::kTable && given.Has(flag.name);
}

void AddEntry(const Flag& flag, const TomlEntry& entry,
              const std::string& directory, Arguments& arguments) {
  if (IsScalar(entry)) {
    arguments.Add(
        flag.name,
        {entry.text, absl::StrCat(entry.place, ": ", entry.key), directory});
  }
  for (const TomlEntry& item : entry.items) {
    const std::string text = flag.type == Flag::Type::kTable
                                 ? absl::StrCat(item.key, "=", item.text)
                                 : item.text;
    arguments.Add(flag.name, {text, item.place, directory});
  }
}

}  // namespace

absl::StatusOr<Arguments> WithTournamentFile(const Arguments& given,
                                             const std::vector<Flag>& flags) {
  if (!given.Has("file")) return given;
  const std::string path = given.Text("file");
  ASSIGN_OR_RETURN(const std::string text, ReadWholeFile(path, kMaxTomlSize));
  ASSIGN_OR_RETURN(const std::vector<TomlEntry> entries, ParseToml(path, text));
  std::vector<const Flag*> keys;
  std::vector<absl::string_view> names;
  for (const Flag& flag : flags) {
    if (flag.is_operand()) continue;
    keys.push_back(&flag);
    names.emplace_back(flag.name);
  }

  Arguments merged;
  const std::string directory = std::filesystem::path(path).parent_path();
  for (const TomlEntry& entry : entries) {
    ASSIGN_OR_RETURN(const int index,
                     At(entry.place, ParseChoice("key", entry.key, names)));
    const Flag& flag = *keys[index];
    if (const std::string fix = FindTypeError(flag, entry); !fix.empty()) {
      return BadInput(entry.place, ": ", entry.key, " must be ", fix);
    }
    if (merged.Has(flag.name)) {
      return BadInput(entry.place, ": ", flag.name, " is set twice; keep one");
    }
    if (!Overridden(flag, given)) AddEntry(flag, entry, directory, merged);
  }
  for (const Flag& flag : flags) {
    for (const Value& value : given.All(flag.name))
      merged.Add(flag.name, value);
  }
  return merged;
}

}  // namespace unoref
