#include "referee/service/server/contest_settings.h"

#include <set>

#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/format.h"
#include "referee/service/jobs/hosted_plans.h"
#include "referee/service/server/contest_teams.h"
#include "referee/service/server/tournament_request.h"

namespace unoref {

namespace {

constexpr int kMaxBaselines = 20;

using KeyValues = std::vector<std::pair<std::string, std::string>>;

// Those that settle how the final is played.
KeyValues KeysOfPlay(const api::ContestSettings& settings) {
  const api::CreateTournamentRequest& play = settings.tournament();
  const stored::Schedule& schedule = play.schedule();
  const auto time = [](int64_t micros) {
    return absl::FormatDuration(absl::Microseconds(micros));
  };
  return {
      {"rules", DescribeOptions(ReadOptions(play).value_or(Options()))},
      {"format", FormatName(schedule)},
      {"seats", absl::StrCat(schedule.seats())},
      {"matches", absl::StrCat(schedule.matches())},
      {"stages", schedule.stages() == 0 ? "" : absl::StrCat(schedule.stages())},
      {"paired", schedule.paired() ? "true" : "false"},
      {"move-time", time(play.move_time_micros())},
      {"match-time", time(play.match_time_micros())},
      {"start-time", time(play.start_time_micros())},
      {"strict", play.strict() ? "true" : "false"},
      {"fault-limit", absl::StrCat(play.fault_limit())},
      {"beacon", play.beacon()}};
}

// The first so many of these can change at any time.
constexpr int kAlwaysAmendable = 4;

KeyValues AllKeys(const api::ContestSettings& settings) {
  KeyValues keys = {{"title", settings.title()},
                    {"opens", settings.opens()},
                    {"deadline", settings.deadline()},
                    {"ladder", settings.ladder() ? "true" : "false"},
                    {"hidden", settings.hidden() ? "true" : "false"},
                    {"baselines", absl::StrJoin(settings.baselines(), ", ")}};
  std::ranges::copy(KeysOfPlay(settings), std::back_inserter(keys));
  return keys;
}

absl::Status ReadNameAndTimes(api::ContestSettings& settings) {
  RETURN_IF_ERROR(CheckName(settings.name(), "a contest"));
  if (settings.name()[0] == '.' || settings.name()[0] == '-')
    return BadInput("a contest's name must begin with a letter or a digit");
  if (settings.title().empty()) settings.set_title(settings.name());
  RETURN_IF_ERROR(At("title", CheckLine(settings.title(), 200)));
  ASSIGN_OR_RETURN(*settings.mutable_deadline(),
                   At("deadline", ParseDateTime(settings.deadline())));
  if (settings.opens().empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(*settings.mutable_opens(),
                   At("opens", ParseDateTime(settings.opens())));
  if (StoredTime(settings.opens()) < StoredTime(settings.deadline()))
    return absl::OkStatus();
  return BadInput("it opens at ", settings.opens(),
                  ", which is not before its deadline, ", settings.deadline());
}

}  // namespace

absl::StatusOr<storage::Contest> ReadSettings(const api::ContestSettings& given,
                                              const Agents& agents,
                                              const Policy& policy) {
  storage::Contest contest;
  api::ContestSettings& settings = contest.settings = given;
  RETURN_IF_ERROR(ReadNameAndTimes(settings));
  settings.set_ladder(!given.has_ladder() || given.ladder());
  if (given.baselines_size() > kMaxBaselines)
    return BadInput("a contest has at most ", kMaxBaselines, " baselines");
  RETURN_IF_ERROR(At("beacon", CheckLine(given.tournament().beacon(), 1024)));

  // It is planned as a final, with bots in place of the entries.
  api::CreateTournamentRequest& play = *settings.mutable_tournament();
  if (!play.agents().empty() || play.all())
    return BadInput("a contest's agents are its entries and its baselines");
  *play.mutable_agents() = given.baselines();
  for (int seat = 0; seat < kMaxSeats; ++seat)
    play.add_agents("builtin:random");
  std::vector<std::string> notices;
  ASSIGN_OR_RETURN(const auto plan, ReadRequest({storage::kAdministrator}, play,
                                                agents, policy, notices));
  const stored::Header& header = plan->header;
  if (header.schedule().format() == stored::Schedule::FORMAT_GAUNTLET &&
      given.baselines().empty())
    return BadInput(
        "in a gauntlet the entries play the first baseline, so give one");
  std::set<std::string> specs;
  for (int i = 0; i < given.baselines_size(); ++i) {
    const stored::Agent& agent = header.agents(i);
    if (NeedsOwnWorker(agent) || absl::StrContains(given.baselines(i), '=')) {
      return BadInput("baselines: ", Quoted(given.baselines(i)),
                      " is not builtin:NAME, or the name of a submitted agent");
    }
    if (!specs.insert(agent.spec()).second)
      return BadInput("baselines: ", agent.spec(), " is given twice");
    settings.set_baselines(i, agent.spec());
  }

  contest.secret = header.secret();
  play.Clear();
  *play.mutable_rules() = header.rules();
  *play.mutable_schedule() = header.schedule();
  play.mutable_schedule()->set_stages(given.tournament().schedule().stages());
  play.set_beacon(header.beacon());
  play.set_move_time_micros(header.move_time_micros());
  play.set_start_time_micros(header.start_time_micros());
  play.set_match_time_micros(header.match_time_micros());
  play.set_fault_limit(header.fault_limit());
  play.set_strict(header.strict());
  return contest;
}

absl::StatusOr<std::vector<std::string>> ListAmendments(
    const storage::Contest& before, const api::ContestSettings& after) {
  const KeyValues was = AllKeys(before.settings);
  const KeyValues is = AllKeys(after);
  std::vector<std::string> changes;
  for (size_t i = 0; i < is.size(); ++i) {
    if (was[i] == is[i]) continue;
    const auto shown = [i](const KeyValues& keys) {
      return keys[i].second.empty() ? "nothing" : "\"" + keys[i].second + "\"";
    };
    if (i >= kAlwaysAmendable && !before.finals.empty()) {
      return BadInput("the final has begun, so ", is[i].first, " stays ",
                      shown(was));
    }
    changes.push_back(absl::StrCat("The setting ", is[i].first,
                                   " changes from ", shown(was), " to ",
                                   shown(is), "."));
  }
  return changes;
}

api::CreateTournamentRequest TablePlay(const api::ContestSettings& settings,
                                       int matches) {
  api::CreateTournamentRequest play = settings.tournament();
  play.clear_beacon();
  play.clear_schedule();
  play.mutable_schedule()->set_seats(settings.tournament().schedule().seats());
  play.mutable_schedule()->set_matches(matches);
  return play;
}

api::Contest::State StateOf(const storage::Contest& contest) {
  if (std::ranges::count(contest.finals, api::Tournament::STATE_RUNNING,
                         &api::Tournament::state) > 0)
    return api::Contest::STATE_PLAYING;
  if (!contest.finals.empty())
    return contest.hides_results() ? api::Contest::STATE_PLAYED
                                   : api::Contest::STATE_PUBLISHED;
  if (contest.now > StoredTime(contest.settings.deadline()))
    return api::Contest::STATE_CLOSED;
  return contest.now < StoredTime(contest.settings.opens())
             ? api::Contest::STATE_ANNOUNCED
             : api::Contest::STATE_OPEN;
}

api::Contest DescribeContest(const storage::Contest& contest) {
  const api::ContestSettings& settings = contest.settings;
  api::Contest about;
  about.set_name(settings.name());
  about.set_title(settings.title());
  about.set_state(StateOf(contest));
  about.set_opens(settings.opens());
  about.set_deadline(settings.deadline());
  *about.mutable_baselines() = settings.baselines();
  about.set_hidden(contest.hides_results());
  Secret secret = {};
  contest.secret.copy(reinterpret_cast<char*>(secret.data()), secret.size());
  about.set_commitment(ToHex(Commitment(secret)));
  for (const auto& [key, value] : KeysOfPlay(settings)) {
    if (value.empty()) continue;
    stored::Option& rule = *about.add_rules();
    rule.set_key(key);
    rule.set_value(value);
  }
  return about;
}

}  // namespace unoref
