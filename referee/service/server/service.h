#pragma once

#include <atomic>
#include <filesystem>

#include "referee/service/server/ladder.h"

namespace unoref {

// The parts of a server that its gRPC calls and its web routes share.
struct Service {
  struct Settings {
    std::filesystem::path cache;    // Of built agents.
    std::filesystem::path scratch;  // An empty folder.
    std::string administrator_token;
    Limits limits;
    absl::Status sandbox;
    bool has_worker;
    bool plays_ladder;
  };

  Service(Database& database, const Settings& settings)
      : settings(settings),
        database(database),
        cache(settings.cache),
        lent_agents(settings.scratch),
        users(database, settings.administrator_token),
        agents(database, cache, lent_agents, settings.limits, settings.sandbox),
        scheduler(database, lent_agents, settings.limits.stored_mebibytes),
        tournaments(database, scheduler, agents, settings.limits,
                    settings.has_worker),
        ladder(database, agents, tournaments, settings.plays_ladder) {}

  const Settings settings;
  Database& database;
  BuildCache cache;
  LentAgents lent_agents;
  Users users;
  Agents agents;
  Scheduler scheduler;
  Tournaments tournaments;
  Ladder ladder;
  std::atomic<bool> healthy = true;
  std::atomic<bool> stopping = false;
};

}  // namespace unoref
