#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/person/games.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

using enum Flag::Type;

// At two seats, a match to 500 points is too long for a sitting.
constexpr int kDefaultRounds = 3;
constexpr int kMostRounds = 1000;

absl::Status ReadRounds(const Arguments& arguments, Options& options) {
  const auto has_rule = [&](absl::string_view key) {
    return std::ranges::any_of(arguments.All("rule"), [&](const Value& rule) {
      return absl::StartsWithIgnoreCase(
          absl::StripLeadingAsciiWhitespace(rule.text), key);
    });
  };
  const bool limited = has_rule("max_rounds") || has_rule("max-rounds");
  if (arguments.Has("rounds") && limited)
    return BadInput("--rounds is --rule max_rounds; give only one");
  const bool has_length =
      limited || has_rule("target") || options.scoring == Scoring::kSingleRound;
  ASSIGN_OR_RETURN(
      options.max_rounds,
      arguments.Int("rounds", 1, kMostRounds,
                    has_length ? options.max_rounds : kDefaultRounds));
  return absl::OkStatus();
}

absl::StatusOr<int> PlayAgainstBots(const Arguments& arguments) {
  std::vector<Value> bots = arguments.All("agent");
  const int needed = static_cast<int>(bots.size()) + 1;
  ASSIGN_OR_RETURN(const int seats,
                   arguments.Int("seats", kMinSeats, kMaxSeats,
                                 std::clamp(needed, kMinSeats, kMaxSeats)));
  if (needed > seats) {
    return BadInput("--agent is given ", Count(needed - 1, "time"),
                    ", but a table of ", seats, " seats has room for you and ",
                    Count(seats - 1, "bot"));
  }
  bots.resize(seats - 1, {"builtin:expert", "--agent", ""});
  ASSIGN_OR_RETURN(RunSettings settings, ReadRunSettings(arguments, bots));
  RETURN_IF_ERROR(ReadRounds(arguments, settings.options));
  settings.schedule.set_seats(seats);
  settings.schedule.set_matches(1);
  stored::Agent& person = *settings.agents.Add();
  person.set_name("person");
  person.set_spec(kPersonSpec);
  std::rotate(settings.agents.pointer_begin(),
              settings.agents.pointer_end() - 1, settings.agents.pointer_end());
  return BeginGames(MakeHeader(settings), arguments);
}

}  // namespace

Command PlayCommand() {
  std::vector<Flag> flags = {
      {"agent", kList, "[NAME=]SPEC",
       "An opponent, as for `unoref run`; repeat for each", "builtin:expert"},
      {"seats", kNumber, "N",
       "The seats at the table, from 2 to 10; builtin:expert takes any that "
       "are "
       "left",
       "yours and one for each agent"},
      {"rounds", kNumber, "N", "The most rounds in a game",
       "3, unless --rule gives a target"}};
  for (const Flag& flag : GameAddressFlags()) flags.push_back(flag);
  const std::array<absl::string_view, 10> shared = {
      "rules",   "rule",       "seed",      "move-time", "start-time",
      "sandbox", "bot-memory", "bot-cores", "runtime",   "out"};
  for (const Flag& flag : PlayFlags()) {
    if (std::ranges::count(shared, flag.name) > 0) flags.push_back(flag);
  }
  flags.push_back(
      {"debug", kSwitch, "", "Stop the bots' clock, and show their output"});
  flags.push_back(
      {"json", kSwitch, "",
       "Print a line of JSON for each game's link, and its review"});
  return {"play", "Take a seat against bots, in a browser", flags,
          PlayAgainstBots};
}

}  // namespace unoref
