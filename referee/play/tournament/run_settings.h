// What a user may choose of a run, by flags or in a request to a server.

#pragma once

#include <map>
#include <string>

#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"
namespace unoref {

inline constexpr Timing kDefaultTiming = {
    .move_time = std::chrono::seconds(1),
    .start_time = std::chrono::seconds(30)};

// A number that is 0 or a secret that is empty gets its default, except in
// `timing`.
struct RunSettings {
  Options options;
  stored::Schedule schedule;
  AgentList agents;
  Timing timing = kDefaultTiming;
  int fault_limit = 0;
  std::string secret;
  std::string beacon;
  std::string title;
  bool keep_going = false;
  bool sandbox = false;
  int bot_mebibytes = 0;
  int bot_cores = 0;
  std::map<std::string, std::string> runtimes;  // Their folders, by name.
};

// Plan::Make checks the result.
stored::Header MakeHeader(const RunSettings& settings);

}  // namespace unoref
