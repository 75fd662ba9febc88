#include "referee/cli/local/settings.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <iterator>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/machine_use.h"
#include "referee/cli/local/resources.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/match/driver.h"
#include "referee/play/tournament/format.h"
#include "referee/play/tournament/plan.h"

namespace unoref {
namespace {

using enum Flag::Type;
using std::chrono::microseconds;

absl::Status ApplyRule(const Value& rule, Options& options) {
  const size_t equals = rule.text.find('=');
  return At(rule.place,
            equals == std::string::npos
                ? BadInput(Quoted(rule.text),
                           " is not KEY=VALUE, such as stacking=mixed")
                : SetOption(options, rule.text.substr(0, equals),
                            rule.text.substr(equals + 1)));
}

absl::StatusOr<int> ParseFormat(const std::string& text) {
  return ParseChoice("format", text, kFormatNames);
}

absl::StatusOr<stored::Shard> ParseShard(const std::string& text) {
  const size_t slash = text.find('/');
  if (slash == std::string::npos) {
    return BadInput(Quoted(text), " is not I/N, such as 0/4");
  }
  ASSIGN_OR_RETURN(const int count,
                   ParseInt(text.substr(slash + 1), 1, kMaxShards));
  ASSIGN_OR_RETURN(const int index,
                   ParseInt(text.substr(0, slash), 0, count - 1));
  stored::Shard shard;
  shard.set_index(index);
  shard.set_count(count);
  return shard;
}

}  // namespace

absl::StatusOr<Options> ReadRuleFlags(const Arguments& arguments,
                                      const std::string& prefix) {
  ASSIGN_OR_RETURN(Options options,
                   arguments.Read(prefix + "rules", "classic", Preset));
  for (const Value& rule : arguments.All(prefix + "rule")) {
    RETURN_IF_ERROR(ApplyRule(rule, options));
  }
  for (const Value& rule : arguments.All(prefix + "rule")) {
    Options again = options;
    RETURN_IF_ERROR(ApplyRule(rule, again));
    if (rule.place.starts_with("--") && again != options) {
      std::cerr << rule.place << " is given twice; a later one replaces "
                << Quoted(rule.text) << "\n";
    }
  }
  return options;
}

namespace {

absl::StatusOr<Secret> ReadSecretFile(const std::string& path) {
  const absl::StatusOr<std::string> text = ReadTextFile(path, 4096);
  absl::StatusOr<Secret> secret =
      text.ok() ? At(path + " is not a secret", ParseHash(*text))
                : text.status();
  if (secret.ok()) return secret;
  std::error_code error;
  return BadInput(
      secret.status().message(), "; make one with: unoref secret ",
      std::filesystem::exists(path, error) ? "NEW_FILE" : ShellWord(path));
}

absl::StatusOr<Secret> ReadSecret(const Arguments& arguments) {
  const Value* seed = arguments.Find("seed");
  const Value* file = arguments.Find("secret-file");
  if (seed != nullptr && file != nullptr) {
    return BadInput("--seed is for practice and --secret-file for a contest; ",
                    "give only one");
  }
  if (seed != nullptr) return SecretFromSeed(seed->text);
  if (file == nullptr) return FreshSecret();
  return At(file->place, ReadSecretFile(file->path()));
}

absl::StatusOr<microseconds> ParsePositive(const std::string& text) {
  ASSIGN_OR_RETURN(const auto duration, ParseDuration(text));
  if (duration.count() > 0) return duration;
  return BadInput(Quoted(text), " is too short; it must be at least 1us");
}

}  // namespace

Flag MoveTimeFlag() {
  return {"move-time", kText, "TIME", "The time for one decision", "1s"};
}

Flag StartTimeFlag() {
  return {"start-time", kText, "TIME", "The time for an agent to come up",
          "30s"};
}

Flag SandboxFlag() {
  return {"sandbox", kSwitch, "", "Shut started agents off from the machine"};
}

std::vector<Flag> PlayFlags() {
  std::vector<Flag> flags = {
      {"rules", kText, "PRESET", "classic, official or party", "classic"},
      {"rule", kTable, "KEY=VALUE",
       "An option to change in the rules; repeat for each"},
      {"seed", kText, "TEXT",
       "A seed for practice, which always gives the same deals",
       "a fresh secret"},
      {"secret-file", kText, "FILE",
       "A contest's secret, from `unoref secret`"},
      {"beacon", kText, "TEXT", "A public value to mix into the secret"},
      MoveTimeFlag(),
      {"match-time", kText, "TIME",
       "The time for all of a seat's decisions in a match",
       "no limit, or the server's"},
      StartTimeFlag(),
      SandboxFlag(),
      BotMemoryFlag(),
      BotCoresFlag(),
      RuntimeFlag(),
      {"strict", kSwitch, "",
       "Ask each agent one decision at a time, so that each is timed exactly"},
      {"debug", kSwitch, "",
       "Stop the clock, play one match at a time, and show the agents' output"},
      {"fault-limit", kNumber, "N", "The faults that forfeit a match", "10"},
      {"keep-going", kSwitch, "", "Retire an agent that does not start"},
  };
  std::ranges::copy(MachineUseFlags(), std::back_inserter(flags));
  flags.insert(flags.end(),
               {{"dry-run", kSwitch, "", "Say what would be played, and stop"},
                OutFlag(),
                JsonFlag()});
  return flags;
}

absl::StatusOr<Timing> ReadTiming(const Arguments& arguments, Timing timing) {
  if (arguments.Switch("strict")) timing.strict = true;
  for (const auto& [flag, time] : {std::pair("move-time", &timing.move_time),
                                   {"start-time", &timing.start_time},
                                   {"match-time", &timing.match_time}}) {
    if (!arguments.Has(flag)) continue;
    ASSIGN_OR_RETURN(*time, arguments.Read(flag, "", ParsePositive));
  }
  if (!arguments.Switch("debug")) return timing;
  timing.move_time = timing.match_time = {};
  arguments.SayUnused("match-time", "--debug stops the clock");
  arguments.SayUnused("move-time", "--debug stops the clock");
  arguments.SayUnused("start-time", "--debug stops the clock");
  arguments.SayUnused("concurrency", "--debug plays one match at a time");
  return timing;
}

absl::Status ReadSchedule(const Arguments& arguments, stored::Schedule& out) {
  ASSIGN_OR_RETURN(const int format,
                   arguments.Read("format", "round-robin", ParseFormat));
  ASSIGN_OR_RETURN(const int seats,
                   arguments.Int("seats", kMinSeats, kMaxSeats, 0));
  ASSIGN_OR_RETURN(const int size, arguments.Int("matches", 1, kMaxMatches, 0));
  ASSIGN_OR_RETURN(const int stages, arguments.Int("stages", 1, kMaxStages, 0));
  out.set_format(static_cast<stored::Schedule::Format>(format + 1));
  out.set_seats(seats);
  out.set_matches(size);
  out.set_paired(arguments.Switch("paired"));
  out.set_common_deals(arguments.Switch("common-deals"));
  out.set_stages(stages);
  const Value* shard = arguments.Find("shard");
  if (shard == nullptr) return absl::OkStatus();
  ASSIGN_OR_RETURN(*out.mutable_shard(),
                   At(shard->place, ParseShard(shard->text)));
  if (arguments.Has("seed") || arguments.Has("secret-file"))
    return absl::OkStatus();
  return BadInput(
      shard->place,
      ": all shards need the same deals; add --seed or --secret-file");
}

absl::StatusOr<RunSettings> ReadRunSettings(const Arguments& arguments,
                                            const std::vector<Value>& agents) {
  RunSettings settings;
  ASSIGN_OR_RETURN(settings.options, ReadRuleFlags(arguments, ""));
  ASSIGN_OR_RETURN(settings.fault_limit,
                   arguments.Int("fault-limit", 1, kMaxFaultLimit, 0));
  ASSIGN_OR_RETURN(settings.timing, ReadTiming(arguments));
  ASSIGN_OR_RETURN(const Secret secret, ReadSecret(arguments));
  settings.secret = std::string(Bytes(secret));
  settings.beacon = arguments.Text("beacon");
  settings.title = arguments.Text("title");
  settings.keep_going = arguments.Switch("keep-going");
  settings.sandbox = arguments.Switch("sandbox");
  ASSIGN_OR_RETURN(const Resources resources, ReadResources(arguments));
  settings.bot_mebibytes = resources.caps.mebibytes;
  settings.bot_cores = resources.caps.cores;
  settings.runtimes = resources.runtimes;
  ASSIGN_OR_RETURN(settings.agents, ReadAgents(agents));
  return settings;
}

}  // namespace unoref
