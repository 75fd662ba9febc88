#include "referee/play/tournament/run_settings.h"

#include <algorithm>
#include <bit>

#include "referee/platform/system/random.h"
#include "referee/play/tournament/format.h"

namespace unoref {

namespace {

stored::Schedule WithDefaults(stored::Schedule schedule, unsigned agents) {
  using Schedule = stored::Schedule;
  if (schedule.format() == 0) schedule.set_format(Schedule::FORMAT_ROUND_ROBIN);
  if (schedule.common_deals()) schedule.set_paired(true);
  if (schedule.seats() == 0) schedule.set_seats(2);
  if (schedule.matches() == 0) schedule.set_matches(100);
  if (schedule.stages() == 0 && schedule.format() == Schedule::FORMAT_SWISS) {
    // The binary logarithm, rounded up.
    schedule.set_stages(std::bit_width(std::max(agents, 2U) - 1));
  }
  schedule.set_revision(HasStages(schedule.format()) ? kFormatRevision : 0);
  return schedule;
}

}  // namespace

stored::Header MakeHeader(const RunSettings& settings) {
  constexpr std::chrono::microseconds kMicrosecond(1);
  stored::Header header;
  header.set_rules_version(kRulesVersion);
  for (const auto& [key, value] : ListOptions(settings.options)) {
    stored::Option& option = *header.add_rules();
    option.set_key(key);
    option.set_value(value);
  }
  header.set_fault_limit(settings.fault_limit == 0 ? 10 : settings.fault_limit);
  *header.mutable_schedule() =
      WithDefaults(settings.schedule, settings.agents.size());
  *header.mutable_agents() = settings.agents;
  header.set_secret(settings.secret.empty() ? std::string(Bytes(FreshSecret()))
                                            : settings.secret);
  header.set_beacon(settings.beacon);
  header.set_title(settings.title);
  header.set_move_time_micros(settings.timing.move_time / kMicrosecond);
  header.set_start_time_micros(settings.timing.start_time / kMicrosecond);
  header.set_strict(settings.timing.strict);
  header.set_keep_going(settings.keep_going);
  header.set_sandbox(settings.sandbox);
  header.set_match_time_micros(settings.timing.match_time / kMicrosecond);
  header.set_bot_mebibytes(settings.bot_mebibytes);
  header.set_bot_cores(settings.bot_cores);
  for (const auto& [name, folder] : settings.runtimes) {
    stored::Option& runtime = *header.add_runtimes();
    runtime.set_key(name);
    runtime.set_value(folder);
  }
  return header;
}

}  // namespace unoref
