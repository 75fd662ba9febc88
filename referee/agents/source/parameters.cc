#include "referee/agents/source/parameters.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/toml/toml.h"

namespace unoref {

namespace {

constexpr size_t kMaxParameterName = 40;
constexpr size_t kMaxParameterText = 200;

absl::StatusOr<double> ParseNumber(absl::string_view text) {
  return ParseReal(text, -kMaxParameterNumber, kMaxParameterNumber);
}

// Returns the one spelling that bots are given.
absl::StatusOr<std::string> ParseValue(const BotParameter& parameter,
                                       absl::string_view text) {
  if (parameter.type == BotParameter::Type::kText) {
    RETURN_IF_ERROR(CheckLine(text, kMaxParameterText));
    return std::string(text);
  }
  if (parameter.type == BotParameter::Type::kBool) {
    ASSIGN_OR_RETURN(const bool on, ParseBool(text));
    return std::string(on ? "true" : "false");
  }
  ASSIGN_OR_RETURN(const double number, ParseNumber(text));
  if (parameter.type == BotParameter::Type::kWhole &&
      number != static_cast<int>(number)) {
    return BadInput(Quoted(text),
                    " is not a whole number; to allow it, write the default in "
                    "agent.toml with a decimal point");
  }
  if (const auto& range = parameter.range;
      range && (number < range->min || number > range->max)) {
    return BadInput(Quoted(text), " is not from ", ParameterText(range->min),
                    " to ", ParameterText(range->max));
  }
  return ParameterText(number);
}

// Reads { default = 0.5, min = 0, max = 1 }, and returns the default.
absl::StatusOr<std::string> ReadRange(const TomlEntry& table,
                                      BotParameter& parameter) {
  std::array<std::optional<double>, 3> numbers;
  for (const TomlEntry& item : table.items) {
    ASSIGN_OR_RETURN(const int key,
                     ParseChoice("key", item.key, {"default", "min", "max"}));
    if (item.type != TomlEntry::Type::kNumber)
      return BadInput(item.key, " must be a number, without quotes");
    ASSIGN_OR_RETURN(numbers[key], At(item.key, ParseNumber(item.text)));
  }
  const auto& [fallback, min, max] = numbers;
  if (!fallback || !min || !max) {
    return BadInput(
        "it needs all three of { default = 0.5, min = 0, max = 1 }");
  }
  if (*min >= *max) return BadInput("min must be less than max");
  parameter.type = std::ranges::all_of(table.items, &TomlEntry::whole)
                       ? BotParameter::Type::kWhole
                       : BotParameter::Type::kReal;
  parameter.range = {*min, *max};
  return ParameterText(*fallback);
}

absl::StatusOr<BotParameter> ReadParameter(const TomlEntry& entry) {
  BotParameter parameter;
  parameter.name = entry.key;
  const auto plain = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (entry.key.empty() || entry.key.size() > kMaxParameterName ||
      !std::ranges::all_of(entry.key, plain)) {
    return BadInput("a parameter's name has up to ", kMaxParameterName,
                    " ASCII letters, digits and '_'");
  }
  std::string fallback = entry.text;
  if (entry.type == TomlEntry::Type::kTable) {
    ASSIGN_OR_RETURN(fallback, ReadRange(entry, parameter));
  } else if (entry.type == TomlEntry::Type::kNumber) {
    parameter.type =
        entry.whole ? BotParameter::Type::kWhole : BotParameter::Type::kReal;
  } else if (entry.type == TomlEntry::Type::kBool) {
    parameter.type = BotParameter::Type::kBool;
  } else if (entry.type != TomlEntry::Type::kString) {
    return BadInput(
        "it must be a number, true, false, text, or a range such as { default "
        "= 0.5, min = 0, max = 1 }");
  }
  ASSIGN_OR_RETURN(parameter.value, ParseValue(parameter, fallback));
  return parameter;
}

}  // namespace

absl::StatusOr<std::vector<BotParameter>> ReadParameters(
    const TomlEntry& table) {
  if (table.type != TomlEntry::Type::kTable) {
    return BadInput(table.place,
                    ": parameters must be a table: [parameters] on one line, "
                    "then lines such as depth = 3");
  }
  if (table.items.size() > kMaxParameters) {
    return BadInput(table.place, ": there are ", table.items.size(),
                    " parameters; the limit is ", kMaxParameters);
  }
  std::vector<BotParameter> parameters;
  for (const TomlEntry& entry : table.items) {
    const std::string place =
        absl::StrCat(entry.place, ": parameter ", Quoted(entry.key));
    for (const BotParameter& earlier : parameters) {
      if (absl::EqualsIgnoreCase(earlier.name, entry.key))
        return BadInput(place, " is declared twice; keep one");
    }
    ASSIGN_OR_RETURN(parameters.emplace_back(),
                     At(place, ReadParameter(entry)));
  }
  return parameters;
}

absl::Status GiveParameter(absl::string_view setting,
                           std::vector<BotParameter>& parameters) {
  const size_t equals = setting.find('=');
  if (equals == absl::string_view::npos) {
    return BadInput(
        Quoted(setting),
        " is not NAME=VALUE; write parameters as in mybot,depth=3,hold=0.5");
  }
  if (parameters.empty()) {
    return BadInput(Quoted(setting),
                    ": the folder's agent.toml declares no [parameters]");
  }
  std::vector<absl::string_view> names;
  names.reserve(parameters.size());
  for (const BotParameter& parameter : parameters)
    names.emplace_back(parameter.name);
  ASSIGN_OR_RETURN(
      const int index,
      ParseChoice("parameter",
                  absl::StripAsciiWhitespace(setting.substr(0, equals)),
                  names));
  BotParameter& parameter = parameters[index];
  if (parameter.given)
    return BadInput("parameter ", parameter.name, " is given twice; keep one");
  parameter.given = true;
  ASSIGN_OR_RETURN(parameter.value,
                   At("parameter " + parameter.name,
                      ParseValue(parameter, absl::StripAsciiWhitespace(
                                                setting.substr(equals + 1)))));
  return absl::OkStatus();
}

// Adding zero turns -0 into 0.
std::string ParameterText(double number) {
  return absl::StrFormat("%.15g", number + 0.0);
}

std::string ListValues(const std::vector<BotParameter>& parameters) {
  return absl::StrJoin(
      parameters, ",", [](std::string* out, const BotParameter& parameter) {
        absl::StrAppend(out, parameter.name, "=", parameter.value);
      });
}

std::vector<std::string> ParameterVariables(
    const std::vector<BotParameter>& parameters) {
  if (parameters.empty()) return {};
  std::vector<std::string> variables;
  std::vector<absl::string_view> names;
  for (const BotParameter& parameter : parameters) {
    names.emplace_back(parameter.name);
    variables.push_back(absl::StrCat("UNOREF_PARAMETER_",
                                     absl::AsciiStrToUpper(parameter.name), "=",
                                     parameter.value));
  }
  variables.push_back("UNOREF_PARAMETERS=" + absl::StrJoin(names, ","));
  return variables;
}

}  // namespace unoref
