// The rule options and presets. docs/rules.md says what each one means.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

enum class Scoring : uint8_t { kWinnerCollects, kLowestWins, kSingleRound };
enum class WildFourTest : uint8_t { kAnyMatch, kColour };
enum class MissedUno : uint8_t { kCaught, kAutomatic };
enum class Stacking : uint8_t { kOff, kDrawTwo, kMixed };

// The defaults are the `classic` preset.
struct Options {
  Scoring scoring = Scoring::kWinnerCollects;
  WildFourTest wild_four_test = WildFourTest::kAnyMatch;
  MissedUno missed_uno = MissedUno::kCaught;
  Stacking stacking = Stacking::kOff;
  bool deflection = false;
  bool wild_four_colourless = true;
  bool cut = false;
  bool multi_play = false;
  int target = 500;
  int hand_size = 7;
  int missed_uno_penalty = 2;
  int illegal_move_penalty = 1;
  int timeout_penalty = 1;
  int max_turns = 2000;
  int max_rounds = 200;

  bool operator==(const Options&) const = default;
};

inline constexpr std::array<absl::string_view, 3> kPresets = {
    "classic", "official", "party"};

absl::StatusOr<Options> Preset(absl::string_view name);

absl::Status SetOption(Options& options, absl::string_view key,
                       absl::string_view value);

// Every key with its value, as `SetOption` reads them, in a fixed order.
std::vector<std::pair<std::string, std::string>> ListOptions(
    const Options& options);

// The nearest preset and what differs from it: "party, target=200".
std::string DescribeOptions(const Options& options);

}  // namespace unoref
