#include "referee/game/rules/options.h"

#include "absl/strings/str_join.h"
#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref {
namespace {

// Each kind of option reads and writes its own text.
struct Number {
  int& value;
  int most;

  std::string Get() const { return absl::StrCat(value); }
  absl::Status Set(absl::string_view text) const {
    ASSIGN_OR_RETURN(value, ParseInt(text, 1, most));
    return absl::OkStatus();
  }
};

struct Switch {
  bool& value;

  std::string Get() const { return value ? "true" : "false"; }
  absl::Status Set(absl::string_view text) const {
    ASSIGN_OR_RETURN(value, ParseBool(text));
    return absl::OkStatus();
  }
};

template <typename Enum>
struct Choice {
  Enum& value;
  std::vector<absl::string_view> names;

  std::string Get() const {
    return std::string(names[static_cast<int>(value)]);
  }
  absl::Status Set(absl::string_view text) const {
    ASSIGN_OR_RETURN(const int index, ParseChoice("value", text, names));
    value = static_cast<Enum>(index);
    return absl::OkStatus();
  }
};

// The order is part of every match's digest.
template <typename Visit>
void ForEachOption(Options& o, Visit visit) {
  visit("scoring",
        Choice<Scoring>{o.scoring,
                        {"winner_collects", "lowest_wins", "single_round"}});
  visit("target", Number{o.target, 1'000'000'000});
  visit("hand_size", Number{o.hand_size, 10});
  visit("wild_four_test",
        Choice<WildFourTest>{o.wild_four_test, {"any_match", "colour"}});
  visit("missed_uno", Choice<MissedUno>{o.missed_uno, {"caught", "automatic"}});
  visit("missed_uno_penalty", Number{o.missed_uno_penalty, 20});
  visit("illegal_move_penalty", Number{o.illegal_move_penalty, 20});
  visit("timeout_penalty", Number{o.timeout_penalty, 20});
  visit("stacking", Choice<Stacking>{o.stacking, {"off", "draw_two", "mixed"}});
  visit("deflection", Switch{o.deflection});
  visit("wild_four_colourless", Switch{o.wild_four_colourless});
  visit("cut", Switch{o.cut});
  visit("multi_play", Switch{o.multi_play});
  visit("max_turns", Number{o.max_turns, 1'000'000});
  visit("max_rounds", Number{o.max_rounds, 1'000'000});
}

}  // namespace

absl::StatusOr<Options> Preset(absl::string_view name) {
  ASSIGN_OR_RETURN(const int index, ParseChoice("preset", name, kPresets));
  if (kPresets[index] == "official") {
    return Options{.wild_four_test = WildFourTest::kColour};
  }
  if (kPresets[index] == "party") {
    return Options{.stacking = Stacking::kMixed,
                   .deflection = true,
                   .cut = true,
                   .multi_play = true,
                   .missed_uno_penalty = 5,
                   .illegal_move_penalty = 5,
                   .timeout_penalty = 5};
  }
  return Options{};
}

absl::Status SetOption(Options& options, absl::string_view key,
                       absl::string_view value) {
  std::vector<absl::string_view> keys;
  ForEachOption(options, [&](absl::string_view name, const auto&) {
    keys.push_back(name);
  });
  ASSIGN_OR_RETURN(const int index, ParseChoice("rule", key, keys));
  absl::Status status;
  ForEachOption(options, [&](absl::string_view name, const auto& option) {
    if (name == keys[index]) status = At(name, option.Set(value));
  });
  return status;
}

std::vector<std::pair<std::string, std::string>> ListOptions(
    const Options& options) {
  std::vector<std::pair<std::string, std::string>> list;
  Options copy = options;
  ForEachOption(copy, [&](const char* name, const auto& option) {
    list.emplace_back(name, option.Get());
  });
  return list;
}

std::string DescribeOptions(const Options& options) {
  const auto actual = ListOptions(options);
  std::vector<std::string> shortest;
  for (const absl::string_view name : kPresets) {
    const auto preset = ListOptions(*Preset(name));
    std::vector<std::string> parts = {std::string(name)};
    for (size_t i = 0; i < actual.size(); ++i) {
      if (actual[i] == preset[i]) continue;
      parts.push_back(absl::StrCat(actual[i].first, "=", actual[i].second));
    }
    if (shortest.empty() || parts.size() < shortest.size()) shortest = parts;
  }
  return absl::StrJoin(shortest, ", ");
}

}  // namespace unoref
