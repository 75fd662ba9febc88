#include "referee/play/tournament/plan.h"

#include <algorithm>
#include <set>

#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/format.h"
#include "referee/play/tournament/names.h"

namespace unoref {
namespace {

using Schedule = stored::Schedule;

absl::Status CheckRange(absl::string_view what, int64_t value, int64_t least,
                        int64_t most) {
  if (least <= value && value <= most) return absl::OkStatus();
  return BadInput(what, " is ", value, ", but must be from ", least, " to ",
                  most);
}

absl::Status CheckAgents(const stored::Header& header) {
  const int seats = header.schedule().seats();
  if (header.agents_size() < seats) {
    return BadInput("a table of ", seats, " seats needs at least ", seats,
                    " agents, not ", header.agents_size(),
                    "; add some with --agent, such as --agent builtin:random");
  }
  RETURN_IF_ERROR(CheckRange("the number of agents", header.agents_size(),
                             seats, kMaxAgents));
  std::set<absl::string_view> names;
  for (const stored::Agent& agent : header.agents()) {
    RETURN_IF_ERROR(CheckAgentName(agent.name()));
    if (agent.version() != 0) {
      const std::string name = HostedName(agent);
      if (!CheckAgentName(name).ok() ||
          agent.spec() != absl::StrCat(name, "@", agent.version())) {
        return BadInput(Quoted(agent.spec()), " is not NAME@", agent.version());
      }
    }
    if (!names.insert(agent.name()).second) {
      return BadInput("two agents are named ", Quoted(agent.name()),
                      "; give each its own NAME=SPEC");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckTest(const Schedule& schedule, int agents) {
  const stored::SequentialTest& test = schedule.test();
  // Written so that a NaN fails it.
  const bool ordered = -kMaxElo <= test.elo0() && test.elo0() < test.elo1() &&
                       test.elo1() <= kMaxElo;
  if (!ordered) return BadInput("--elo0 must be less than --elo1");
  if (agents != schedule.seats() || !schedule.paired() ||
      schedule.has_shard() ||
      schedule.format() != Schedule::FORMAT_ROUND_ROBIN) {
    return BadInput("a comparison is a whole, paired round robin at one table");
  }
  return absl::OkStatus();
}

absl::Status CheckSchedule(const stored::Header& header) {
  const Schedule& schedule = header.schedule();
  if (schedule.revision() > kFormatRevision) {
    return absl::UnimplementedError(
        "the log's pairings are those of a later unoref; use a newer one");
  }
  RETURN_IF_ERROR(CheckRange("the format", schedule.format(), 1,
                             Schedule::FORMAT_KNOCKOUT));
  RETURN_IF_ERROR(CheckRange("--matches", schedule.matches(), 1, kMaxMatches));
  if (schedule.format() == Schedule::FORMAT_SWISS) {
    RETURN_IF_ERROR(CheckRange("--stages", schedule.stages(), 1, kMaxStages));
  } else if (schedule.stages() != 0) {
    return BadInput("--stages is only for --format swiss");
  }
  if (schedule.has_shard()) {
    const stored::Shard& shard = schedule.shard();
    RETURN_IF_ERROR(CheckRange("--shard's N", shard.count(), 1, kMaxShards));
    RETURN_IF_ERROR(
        CheckRange("--shard's I", shard.index(), 0, shard.count() - 1));
    if (HasStages(schedule.format())) {
      return BadInput(
          "--shard cannot split swiss or knockout, whose pairings depend on "
          "results; use round-robin or gauntlet");
    }
  }
  if (schedule.common_deals() &&
      (schedule.format() != Schedule::FORMAT_GAUNTLET || !schedule.paired())) {
    return BadInput("--common-deals is only for --format gauntlet");
  }
  if (HasPerson(header) &&
      (schedule.format() != Schedule::FORMAT_ROUND_ROBIN || schedule.paired() ||
       schedule.has_shard() || header.agents_size() != schedule.seats())) {
    return BadInput("a person's game is one match at one table");
  }
  if (schedule.has_test()) {
    RETURN_IF_ERROR(CheckTest(schedule, header.agents_size()));
  }
  const int64_t matches = MakeFormat(header)->max_size();
  if (matches > kMaxMatches) {
    return BadInput("the schedule has ", WithCommas(matches),
                    " matches, and the limit is ", WithCommas(kMaxMatches),
                    "; lower --matches");
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Options> ReadRules(const stored::Header& header) {
  if (header.rules_version() != kRulesVersion) {
    return absl::UnimplementedError(
        absl::StrCat("the log follows rules version ", header.rules_version(),
                     ", but this unoref knows only version ", kRulesVersion,
                     "; use a newer one"));
  }
  Options options;
  for (const stored::Option& option : header.rules()) {
    RETURN_IF_ERROR(SetOption(options, option.key(), option.value()));
  }
  return options;
}

absl::StatusOr<std::unique_ptr<const Plan>> Plan::Make(
    const stored::Header& header) {
  constexpr int64_t kDay = int64_t{86'400} * 1'000'000;
  if (header.has_tuning()) {
    return absl::UnimplementedError(
        "this is a tuning, whose runs are the folders in it, such as step-01; "
        "unoref resume shows its result");
  }
  ASSIGN_OR_RETURN(const Options options, ReadRules(header));
  RETURN_IF_ERROR(
      CheckRange("--seats", header.schedule().seats(), kMinSeats, kMaxSeats));
  RETURN_IF_ERROR(CheckAgents(header));
  RETURN_IF_ERROR(CheckSchedule(header));
  RETURN_IF_ERROR(
      CheckRange("--fault-limit", header.fault_limit(), 1, kMaxFaultLimit));
  RETURN_IF_ERROR(
      CheckRange("the move time", header.move_time_micros(), 0, kDay));
  RETURN_IF_ERROR(
      CheckRange("the start time", header.start_time_micros(), 0, kDay));
  RETURN_IF_ERROR(
      CheckRange("the match time", header.match_time_micros(), 0, kDay));
  RETURN_IF_ERROR(
      CheckRange("--bot-memory", header.bot_mebibytes(), 0, kMaxBotMebibytes));
  RETURN_IF_ERROR(
      CheckRange("--bot-cores", header.bot_cores(), 0, kMaxBotCores));
  RETURN_IF_ERROR(At("--title", CheckLine(header.title(), kMaxTitleSize)));
  Secret secret;
  RETURN_IF_ERROR(CheckRange("the secret's size", std::ssize(header.secret()),
                             std::ssize(secret), std::ssize(secret)));
  std::ranges::copy(header.secret(), secret.begin());
  return std::make_unique<const Plan>(Plan{
      header,
      Setup(options, header.fault_limit(), DeriveKeys(secret, header.beacon())),
      Commitment(secret)});
}

absl::StatusOr<int> Plan::FindAgent(absl::string_view name) const {
  std::vector<absl::string_view> names;
  for (const stored::Agent& agent : header.agents()) {
    if (agent.name() == name) return static_cast<int>(names.size());
    names.emplace_back(agent.name());
  }
  return ParseChoice("agent", name, names);
}

}  // namespace unoref
