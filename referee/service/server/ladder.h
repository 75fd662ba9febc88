// The ladder is a series of small round robins, each with a fresh secret.
#pragma once

#include <chrono>
#include <map>

#include "referee/platform/threads/mutex.h"
#include "referee/service/server/tournaments.h"

namespace unoref {

class Ladder {
 public:
  Ladder(Database& database, const Agents& agents, Tournaments& tournaments,
         bool playing)
      : database_(database),
        agents_(agents),
        tournaments_(tournaments),
        playing_(playing) {}

  // It may be a second old.
  absl::StatusOr<api::GetLadderResponse> Get();

  // Begins the next tournament, if one is due. Call it when the server is idle,
  // from one thread.
  absl::Status Advance();

 private:
  using Time = std::chrono::steady_clock;

  Database& database_;
  const Agents& agents_;
  Tournaments& tournaments_;
  const bool playing_;
  // Matches by SPEC, since the server started.
  std::map<std::string, int64_t> entered_;
  Time::time_point rest_until_;
  Time::time_point look_again_at_;  // For a new version, while it rests.

  Mutex mutex_;
  api::GetLadderResponse standings_ ABSL_GUARDED_BY(mutex_);
  Time::time_point stale_at_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
