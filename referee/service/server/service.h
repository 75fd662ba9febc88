#pragma once

#include <atomic>
#include <filesystem>

#include "referee/service/jobs/collector.h"
#include "referee/service/server/contest_final.h"
#include "referee/service/server/contests.h"
#include "referee/service/server/ladder.h"
#include "referee/service/server/lent_agents.h"
#include "referee/service/server/review_cores.h"
#include "referee/service/server/submissions.h"
namespace unoref {

// The parts of a server that its gRPC calls and its web routes share.
struct Service {
  // `scratch` is an empty folder, and `sandbox` is as for Agents.
  Service(Database& database, const Policy& chosen,
          const std::filesystem::path& scratch,
          const std::string& administrator_token, absl::Status sandbox,
          int core_count)
      : policy(chosen),
        scratch(scratch),
        database(database),
        board(database,
              {RandomId(), policy.bot_mebibytes, policy.bot_cores,
               policy.upload_mebibytes, policy.limits.stored_mebibytes}),
        lent_agents(scratch, database, board.settings.server),
        users(database, administrator_token),
        agents(database, policy, std::move(sandbox)),
        cores(core_count) {}

  const Policy policy;
  const std::filesystem::path scratch;
  Database& database;
  JobBoard board;
  Dispatcher dispatcher{board};
  Collector collector{board};
  OpenCalls calls;
  LentAgents lent_agents;
  Users users;
  Agents agents;
  Submissions submissions{board, dispatcher, agents, policy, calls};
  Tournaments tournaments{board, dispatcher, agents, policy};
  Ladder ladder{database, agents, tournaments, policy};
  ContestResults results{database};
  Contests contests{database, agents, results, policy};
  Finals finals{board, agents, results, policy};
  std::atomic<bool> healthy = true;
  std::atomic<bool> stopping = false;
  CorePool cores;  // For the server's own worker, and for reviews.
  const std::shared_ptr<Reviews> reviews =
      std::make_shared<Reviews>([this](const std::string& user) {
        return ClaimForReview(cores, stopping, user);
      });
};

}  // namespace unoref
