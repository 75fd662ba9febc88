#pragma once

#include <chrono>
#include <optional>
#include <set>

#include "referee/platform/threads/mutex.h"
#include "referee/service/server/tournaments.h"
#include "storage/ladder.h"
namespace unoref {

// A ladder is a series of small tournaments of one table, each with a fresh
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

  // Who is on a ladder, and how they play.
  struct Entrants {
    int seats() const { return table.schedule().seats(); }

    std::string contest;
    bool playing = false;
    api::CreateTournamentRequest table;  // With no agents.
    Options rules;
    std::vector<api::Rung> rungs;  // Of the built-in bots.
    std::vector<storage::Version> versions;
    std::map<std::string, std::string> teams;  // Their names, by account.
  };

  Ladder(Database& database, const Agents& agents, Tournaments& tournaments,
         const Policy& policy)
      : database_(database),
        agents_(agents),
        tournaments_(tournaments),
        policy_(policy) {}

  // The server's own, or a contest's. It may be a second old, or more for
  // hundreds of agents.
  absl::StatusOr<api::GetLadderResponse> Get(const std::string& contest);

  // Begins the next tournament of each ladder for which one is due. Of servers
  // that call it together, one does. For one thread.
  absl::Status Advance();

 private:
  using Time = std::chrono::steady_clock;

  struct Rated {
    api::GetLadderResponse standings;
    Time::time_point stale_at;
  };

  absl::StatusOr<Entrants> FindEntrants(const std::string& contest) const;

  absl::StatusOr<api::GetLadderResponse> Rate(const std::string& contest) const;
  absl::Status AdvanceOne(const std::string& contest);
  absl::StatusOr<std::vector<Candidate>> Candidates(
      const Entrants& entrants,
      const std::vector<storage::LadderTournament>& running);

  Database& database_;
  const Agents& agents_;
  Tournaments& tournaments_;
  const Policy& policy_;

  // By contest: when to look for a new version, while its ladder rests.
  std::map<std::string, Time::time_point> look_again_at_;

  Mutex mutex_;
  std::map<std::string, Rated> rated_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace unoref
