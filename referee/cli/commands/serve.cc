#include <iostream>
#include <limits>

#include "referee/cli/commands/stop_signals.h"
#include "referee/cli/commands/worker_flags.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/settings.h"
#include "referee/platform/text/display.h"
#include "referee/service/jobs/stored_log.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/server/server.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<Policy> ReadPolicy(const Arguments& arguments) {
  Policy policy;
  for (const auto& [flag, limit] :
       {std::pair("max-uploads", &policy.limits.uploads_an_hour),
        {"max-stored", &policy.limits.stored_mebibytes},
        {"max-queued", &policy.limits.queued_matches}}) {
    ASSIGN_OR_RETURN(
        *limit,
        arguments.Int(flag, 0, std::numeric_limits<int>::max(), *limit));
  }
  ASSIGN_OR_RETURN(const Timing timing,
                   ReadTiming(arguments, {.match_time = policy.match_time}));
  policy.match_time = timing.match_time;
  ASSIGN_OR_RETURN(const Resources resources, ReadResources(arguments));
  policy.bot_mebibytes = resources.caps.mebibytes;
  policy.bot_cores = resources.caps.cores;
  policy.upload_mebibytes = resources.upload_mebibytes;
  policy.plays_matches = !arguments.Switch("no-worker");
  policy.plays_ladder = arguments.Switch("ladder");
  ASSIGN_OR_RETURN(policy.ladder_rules, ReadRuleFlags(arguments, "ladder-"));
  RETURN_IF_ERROR(At("--ladder-rule", CheckMatchLength(policy.ladder_rules)));
  ASSIGN_OR_RETURN(
      policy.ladder_seats,
      arguments.Int("ladder-seats", kMinSeats, kMaxSeats, policy.ladder_seats));
  ASSIGN_OR_RETURN(policy.ladder_days,
                   arguments.Int("ladder-days", 1, 100'000, 0));
  return policy;
}

absl::StatusOr<Server::Settings> ReadSettings(const Arguments& arguments) {
  if (arguments.Text("data").empty()) {
    return BadInput("--data DIR is required: a folder for the server's files");
  }
  if (arguments.Text("tls-cert").empty() != arguments.Text("tls-key").empty()) {
    return BadInput("--tls-cert and --tls-key go together");
  }
  Server::Settings settings;
  settings.data = arguments.Text("data");
  settings.database = arguments.Text("database");
  ASSIGN_OR_RETURN(settings.grpc, arguments.Read("listen", "127.0.0.1:8107",
                                                 ParseListenAddress));
  ASSIGN_OR_RETURN(settings.http, arguments.Read("http", "127.0.0.1:8108",
                                                 ParseListenAddress));
  settings.http_or_any_port = !arguments.Has("http");
  settings.certificate_file = arguments.Text("tls-cert");
  settings.key_file = arguments.Text("tls-key");
  ASSIGN_OR_RETURN(settings.policy, ReadPolicy(arguments));
  ASSIGN_OR_RETURN(settings.worker, ReadWorkerFlags(arguments));
  return settings;
}

absl::StatusOr<int> Serve(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Server::Settings settings, ReadSettings(arguments));
  const StopSignals signals;
  ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(settings));
  if (arguments.Switch("json")) {
    std::cout << Dump({{"grpc", server->grpc_address()},
                       {"http", server->http_url()},
                       {"token_file", server->token_file()}})
              << "\n";
  } else {
    std::cout << "The pages are at " << server->http_url()
              << "\nTo administer it:\n"
              << "  export UNOREF_SERVER="
              << (settings.key_file.empty() ? "" : "tls://")
              << server->grpc_address() << "\n  export UNOREF_TOKEN=$(cat "
              << Printable(ShellWord(server->token_file()))
              << ")\n  unoref user add NAME...\n";
  }
  std::cout.flush();
  const int status = signals.Await();
  Log("stopping");
  StopOrExit([&] { server.reset(); }, status);
  return status;
}

}  // namespace

Command ServeCommand() {
  return {
      "serve",
      "Host tournaments, with users, submissions and a ladder",
      {{"data", kText, "DIR", "A folder for the server's files"},
       {"database", kText, "URL", "A PostgreSQL to use",
        "a private one in DIR"},
       {"listen", kText, "ADDRESS", "HOST:PORT for gRPC", "127.0.0.1:8107"},
       {"http", kText, "ADDRESS", "HOST:PORT for the pages",
        "127.0.0.1:8108, or else a free port"},
       {"tls-cert", kText, "FILE",
        "A certificate in PEM, to serve both with TLS"},
       {"tls-key", kText, "FILE", "The certificate's key, in PEM"},
       {"ladder", kSwitch, "", "Play the ladder with the time that is left"},
       {"ladder-rules", kText, "PRESET", "classic, official or party",
        "classic"},
       {"ladder-rule", kTable, "KEY=VALUE",
        "An option to change in the ladder's rules; repeat for each"},
       {"ladder-seats", kNumber, "N", "The seats at the ladder's tables", "2"},
       {"ladder-days", kNumber, "N", "The days to keep the ladder's logs for",
        "for ever"},
       {"no-worker", kSwitch, "",
        "Leave the matches to `unoref worker`, and only build submissions"},
       CoresFlag(),
       MemoryFlag(),
       BotMemoryFlag(),
       BotCoresFlag(),
       BotSizeFlag(),
       RuntimeFlag(),
       {"match-time", kText, "TIME",
        "The most time for all of a seat's decisions in a match", "30m"},
       {"max-uploads", kNumber, "N", "A user's uploads in an hour", "60"},
       {"max-stored", kNumber, "MIB", "A user's stored agents and logs, in MiB",
        "1024"},
       {"max-queued", kNumber, "N", "A user's matches that wait to be played",
        "100000"},
       JsonFlag()},
      Serve};
}

}  // namespace unoref
