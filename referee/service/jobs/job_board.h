#pragma once

#include <string>

#include "absl/strings/numbers.h"
#include "referee/platform/threads/signal.h"
#include "referee/service/jobs/hosted_plans.h"
#include "referee/service/protocol/messages.h"
namespace unoref {

// What the parts of one server that deal in jobs have in common. All of it but
// the database may be lost.
struct JobBoard {
  struct Settings {
    std::string server;  // Unlike any other process's.
    // The caps for a submission's check, and on its size.
    int bot_mebibytes = 0;
    int bot_cores = 0;
    int upload_mebibytes = 0;
    // A user's tournament is cancelled once its log alone has more.
    int stored_mebibytes = 1024;
  };

  JobBoard(Database& database, Settings settings)
      : database(database), settings(std::move(settings)) {}

  Database& database;
  const Settings settings;
  HostedPlans plans;

  // These spare this server's threads the wait for their next look at the
  // database. Another server's doings are seen only by looking.
  Signal jobs_added;
  Signal tasks_changed;
  Signal task_ended;
};

// It is 0, which no lease has, if this is no lease's id.
inline int64_t TokenOfLease(const std::string& lease) {
  int64_t token = 0;
  return absl::SimpleAtoi(lease.substr(lease.find('/') + 1), &token) ? token
                                                                     : 0;
}

}  // namespace unoref
