// The values that a folder's agent.toml declares, a SPEC may set, and the bot
// reads from its environment (docs/experiments.md).

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
namespace unoref {

struct TomlEntry;

inline constexpr int kMaxParameters = 100;
// No number is further from zero.
inline constexpr int kMaxParameterNumber = 1'000'000'000;

struct BotParameter {
  enum class Type : uint8_t { kWhole, kReal, kBool, kText };
  struct Range {
    double min;
    double max;
  };

  std::string name;
  Type type = Type::kText;
  std::string value;
  std::optional<Range> range;
  bool given = false;  // By a SPEC, in place of its default.
};

// From the table [parameters], each with its default as its value.
absl::StatusOr<std::vector<BotParameter>> ReadParameters(
    const TomlEntry& table);

// Applies NAME=VALUE.
absl::Status GiveParameter(absl::string_view setting,
                           std::vector<BotParameter>& parameters);

// A number as a parameter's value.
std::string ParameterText(double number);

// "depth=3,hold=0.5"
std::string ListValues(const std::vector<BotParameter>& parameters);

// The environment that tells a bot of them, as NAME=VALUE.
std::vector<std::string> ParameterVariables(
    const std::vector<BotParameter>& parameters);

}  // namespace unoref
