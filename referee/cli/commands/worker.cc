#include "referee/service/worker/worker.h"

#include <iostream>

#include "referee/agents/sandbox/sandbox.h"
#include "referee/cli/commands/stop_signals.h"
#include "referee/cli/commands/worker_flags.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/remote/remote.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"
#include "referee/service/client/remote_lease_server.h"
#include "referee/service/jobs/telemetry.h"
#include "referee/service/server/data_folder.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

absl::StatusOr<int> Work(const Arguments& arguments) {
  ASSIGN_OR_RETURN(Worker::Settings settings, ReadWorkerFlags(arguments));
  const StopSignals signals;
  ASSIGN_OR_RETURN(const auto client, OpenClient(arguments));
  RemoteLeaseServer server(*client);
  RETURN_IF_ERROR(server.CheckToken());
  const TemporaryPath temporary("unoref-worker-" + RandomId());
  ASSIGN_OR_RETURN(
      const DataFolder data,
      DataFolder::Open(arguments.Has("data") ? arguments.Text("data")
                                             : temporary.get().native()));
  const absl::Status sandbox = CheckSandbox();
  if (!sandbox.ok())
    LogTrouble(At("this worker plays only built-in bots", sandbox));

  settings.has_sandbox = sandbox.ok();
  BuildCache cache(data.cache());
  CorePool cores(settings.cores);
  std::atomic<bool> refused = false;
  auto worker = std::make_unique<Worker>(
      server, cache, cores, settings, [&](const absl::Status& trouble) {
        LogTrouble(trouble);
        if (absl::IsUnauthenticated(trouble) && !refused.exchange(true))
          kill(getpid(), SIGTERM);
      });
  Log("started", {{"cgroups", Cgroup::Available()}});
  if (arguments.Switch("json"))
    std::cout << Dump({{"sandbox", sandbox.ok()}}) << '\n' << std::flush;
  const int status = signals.Await();
  Log("stopping");
  StopOrExit([&] { worker.reset(); }, status);
  return refused ? kBadInput : status;
}

}  // namespace

Command WorkerCommand() {
  return {"worker",
          "Play and build for a server on this machine",
          {ServerFlag(),
           {"data", Flag::Type::kText, "DIR", "A folder for built agents",
            "a temporary one"},
           CoresFlag(),
           MemoryFlag(),
           RuntimeFlag(),
           JsonFlag()},
          Work};
}

}  // namespace unoref
