#pragma once

#include <chrono>

#include "referee/agents/source/archive.h"
#include "referee/game/rules/options.h"
#include "referee/play/match/clock.h"
#include "referee/service/server/users.h"
namespace unoref {

// What a server's operator has chosen for its users.
struct Policy {
  Limits limits;
  // For a tournament that gives none, and the most that a user may give.
  Duration match_time = std::chrono::minutes(30);
  // As in a header.
  int bot_mebibytes = 0;
  int bot_cores = 0;
  int upload_mebibytes = kDefaultUploadMebibytes;

  bool plays_matches = true;  // In its own process.
  bool plays_ladder = false;
  Options ladder_rules;
  int ladder_seats = 2;
  int ladder_days = 0;  // That its logs are kept for, or 0 for ever.
};

}  // namespace unoref
