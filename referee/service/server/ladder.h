#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "referee/platform/threads/mutex.h"
#include "referee/service/server/tournaments.h"
#include "storage/ladder.h"
namespace unoref {

// The ladder is a series of small tournaments of one table, each with a fresh
// secret. So a slow bot holds up only the matches that it is in.
class Ladder {
 public:
  // An agent that may play next.
  struct Candidate {
    std::string spec;
    int64_t matches = 0;
    std::string server = {};     // That it is lent to.
    std::set<int> playing = {};  // The running tournaments that it is in.
  };

  Ladder(Database& database, const Agents& agents, Tournaments& tournaments,
         const Policy& policy)
      : database_(database),
        agents_(agents),
        tournaments_(tournaments),
        policy_(policy) {}

  // It may be a second old, or more for hundreds of agents.
  absl::StatusOr<api::GetLadderResponse> Get();

  // Begins the next tournament, if one is due. Of servers that call it
  // together, one does. For one thread.
  absl::Status Advance();

 private:
  using Time = std::chrono::steady_clock;

  absl::StatusOr<api::GetLadderResponse> Rate() const;
  absl::StatusOr<std::vector<Candidate>> Candidates(
      const std::vector<storage::LadderTournament>& running);

  Database& database_;
  const Agents& agents_;
  Tournaments& tournaments_;
  const Policy& policy_;
  Time::time_point look_again_at_;  // For a new version, while it rests.

  Mutex mutex_;
  std::optional<api::GetLadderResponse> standings_ ABSL_GUARDED_BY(mutex_);
  Time::time_point stale_at_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
