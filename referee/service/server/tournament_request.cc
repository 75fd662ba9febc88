#include "referee/service/server/tournament_request.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/time.h"
#include "referee/agents/source/spec.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/format.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"
#include "referee/service/jobs/hosted_plans.h"
#include "referee/service/jobs/stored_log.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMaxBeaconSize = 1024;

// Puts versions in a header.
class VersionEntry {
 public:
  explicit VersionEntry(const Agents& agents)
      : workers_(agents.CheckWorkers()) {}

  absl::Status Enter(const storage::Version& version, stored::Agent& agent) {
    RETURN_IF_ERROR(Agents::CheckAvailable(version, workers_));
    if (version.about.lent() && !lent_) lent_ = version;
    if (version.about.lent() && version.server != lent_->server) {
      return BadInput(lent_->spec(), " and ", version.spec(),
                      " are connected to different servers, so they cannot "
                      "meet; connect both to the same one");
    }
    agent.set_spec(version.spec());
    agent.set_version(version.about.version());
    agent.set_content_hash(version.upload_hash);
    return absl::OkStatus();
  }

 private:
  const absl::Status workers_;
  std::optional<storage::Version> lent_;  // The first that is.
};

// Returns what to name the agent after.
absl::StatusOr<std::string> Resolve(const Caller& caller, const Agents& agents,
                                    VersionEntry& entry, stored::Agent& agent) {
  const std::string text(absl::StripAsciiWhitespace(agent.spec()));
  if (text.find_first_of(":/") == std::string::npos) {
    ASSIGN_OR_RETURN(const storage::Version version, agents.Find(text));
    RETURN_IF_ERROR(entry.Enter(version, agent));
    const std::string& name = version.about.name();
    if (storage::ContestOf(version.about.owner()).empty()) return name;
    // Or its rivals could play the final beforehand.
    RETURN_IF_ERROR(
        caller.MustOwn(version.about.owner(), "the entry " + Quoted(name)));
    return name.substr(name.find('.') + 1);
  }
  const bool builtin = absl::StartsWithIgnoreCase(text, "builtin:");
  if (absl::StartsWithIgnoreCase(text, "cmd:") ||
      !absl::StrContains(text, ':')) {
    return BadInput(
        Quoted(text),
        ": a server runs no command or folder; enter it with unoref submit");
  }
  if (!builtin && !caller.administrator()) {
    return absl::PermissionDeniedError(
        Quoted(text) +
        ": only the administrator may give an address; use unoref connect");
  }
  ASSIGN_OR_RETURN(const Spec spec, ParseSpec(text, "/"));
  if (!spec.command.empty())
    return BadInput(Quoted(text), ": a server runs no folder");
  agent.set_spec(builtin ? "builtin:" + spec.stem : text);
  return spec.stem.empty() ? "agent" : ToAgentName(spec.stem);
}

absl::StatusOr<AgentList> ResolveAll(
    const Caller& caller, const api::CreateTournamentRequest& request,
    const Agents& agents, std::vector<std::string>& notices) {
  if (request.agents_size() > kMaxAgents) {
    return BadInput("there are ", request.agents_size(),
                    " agents; the limit is ", WithCommas(kMaxAgents));
  }
  AgentList entered;
  VersionEntry entry(agents);
  std::vector<std::string> stems;
  std::set<std::string> specs;
  for (const std::string& text : request.agents()) {
    ASSIGN_OR_RETURN(stored::Agent agent, SplitName(text));
    ASSIGN_OR_RETURN(stems.emplace_back(),
                     Resolve(caller, agents, entry, agent));
    if (!specs.insert(agent.spec()).second && NeedsOwnWorker(agent)) {
      return BadInput(
          Quoted(agent.spec()),
          " is entered twice, but one process may not hold two seats");
    }
    *entered.Add() = std::move(agent);
  }
  if (request.all()) {
    ASSIGN_OR_RETURN(const auto versions, agents.Submitted());
    for (const storage::Version& version : versions) {
      if (specs.contains(version.spec())) continue;

      stored::Agent agent;
      if (absl::Status status = entry.Enter(version, agent); !status.ok()) {
        if (!version.about.lent()) return status;
        notices.push_back(absl::StrCat("Agent ", version.about.name(),
                                       " is left out: ", status.message()));
        continue;
      }
      entered.Add(std::move(agent));
      stems.push_back(version.about.name());
    }
    if (entered.empty())
      return BadInput(
          "--all: no agent on this server can play yet; enter some with unoref "
          "submit");
  }
  NameTheRest(stems, entered);
  return entered;
}

}  // namespace

absl::StatusOr<Options> ReadOptions(
    const api::CreateTournamentRequest& request) {
  ASSIGN_OR_RETURN(
      Options options,
      Preset(request.preset().empty() ? "classic" : request.preset()));
  for (const stored::Option& rule : request.rules()) {
    RETURN_IF_ERROR(SetOption(options, rule.key(), rule.value()));
  }
  RETURN_IF_ERROR(CheckMatchLength(options));
  return options;
}

absl::StatusOr<std::unique_ptr<const Plan>> ReadRequest(
    const Caller& caller, const api::CreateTournamentRequest& request,
    const Agents& agents, const Policy& policy,
    std::vector<std::string>& notices) {
  const stored::Schedule& given = request.schedule();
  if (given.has_shard() || given.has_test()) {
    return BadInput(given.has_shard() ? "--shard" : "a sequential test",
                    " is not for a server, which plays whole tournaments");
  }
  if (given.common_deals()) {
    return BadInput(
        "--common-deals is for your own bots on your own machine, not for a "
        "server");
  }
  // A job gives its core back only between decisions.
  if (!caller.administrator() && (request.move_time_micros() > 5s / 1us ||
                                  request.start_time_micros() > 120s / 1us)) {
    return BadInput(
        "only the administrator may give a --move-time over 5s, or a "
        "--start-time over 120s");
  }
  if (!caller.administrator() &&
      request.match_time_micros() > policy.match_time / 1us) {
    return BadInput("only the administrator may give a --match-time over ",
                    absl::FormatDuration(absl::FromChrono(policy.match_time)));
  }
  if (request.beacon().size() > kMaxBeaconSize) {
    return BadInput("--beacon: on a server it has at most ", kMaxBeaconSize,
                    " bytes");
  }
  RunSettings settings;
  ASSIGN_OR_RETURN(settings.options, ReadOptions(request));
  ASSIGN_OR_RETURN(settings.agents,
                   ResolveAll(caller, request, agents, notices));
  settings.timing.match_time = policy.match_time;
  settings.bot_mebibytes = policy.bot_mebibytes;
  settings.bot_cores = policy.bot_cores;
  settings.schedule = given;
  settings.schedule.DiscardUnknownFields();
  for (const auto& [micros, time] :
       {std::pair(request.move_time_micros(), &settings.timing.move_time),
        {request.start_time_micros(), &settings.timing.start_time},
        {request.match_time_micros(), &settings.timing.match_time}}) {
    // Plan::Make refuses what is out of range, so this only prevents an
    // overflow.
    if (micros != 0)
      *time = 1us * std::clamp<int64_t>(micros, -(int64_t{1} << 53),
                                        int64_t{1} << 53);
  }
  settings.timing.strict = !request.has_strict() || request.strict();
  settings.fault_limit = request.fault_limit();
  settings.secret = request.secret();
  settings.beacon = request.beacon();
  settings.title = request.title();
  settings.keep_going = true;
  return Plan::Make(MakeHeader(settings));
}

}  // namespace unoref
