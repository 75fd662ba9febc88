#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <iostream>

#include "referee/agents/sandbox/init.h"
#include "referee/agents/transport/library_logs.h"
#include "referee/cli/flags/command.h"
#include "referee/platform/system/reaper.h"
#include "referee/platform/system/shortage.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

std::vector<CommandGroup> Commands() {
  return {
      {"Playing",
       {RunCommand(), CompareCommand(), TuneCommand(), PlayCommand(),
        ResumeCommand(), StandingsCommand(), MergeCommand(), SecretCommand()}},
      {"Writing a bot",
       {NewCommand(), CheckCommand(), DatasetCommand(), SdkCommand(),
        AgentCommand()}},
      {"Replaying and auditing",
       {ViewCommand(), SiteCommand(), MatchesCommand(), ReplayCommand(),
        ReviewCommand(), VerifyCommand(), JudgeCommand()}},
      {"Using a server",
       {SubmitCommand(), SubmissionsCommand(), ConnectCommand(), LogsCommand(),
        DownloadCommand(), ListCommand(), LadderCommand(), CancelCommand(),
        DeleteCommand(), ExportCommand(), ImportCommand()}},
      {"Hosting a server",
       {ServeCommand(), UserCommand(), ContestCommand(), WorkerCommand()}},
  };
}

int ExitStatus(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
    case absl::StatusCode::kDataLoss:
    case absl::StatusCode::kAlreadyExists:
    case absl::StatusCode::kUnauthenticated:
    case absl::StatusCode::kPermissionDenied:
    case absl::StatusCode::kResourceExhausted:
      return kBadInput;
    case absl::StatusCode::kCancelled:
      return kInterrupted;
    default:
      return kEnvironmentFailed;
  }
}

// Each started agent takes up to five descriptors.
void AllowManyFiles() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = std::clamp<rlim_t>(8192, limit.rlim_cur, limit.rlim_max);
  setrlimit(RLIMIT_NOFILE, &limit);
}

int Main(int argc, char** argv) {
  if (argc == 4 && argv[0] == kReaperName) {
    return RunReaper(argv[1], argv[2], argv[3]);
  }
  if (argc == 6 && argv[1] == kSandboxInitFlag) return RunSandboxInit(argv);
  // A limit on file size is then an error like a full disk, not a sudden death.
  std::signal(SIGXFSZ, SIG_IGN);
  AllowManyFiles();
  ExitOnShortage(kEnvironmentFailed);
  SilenceLibraryLogs();

  absl::StatusOr<int> result = Dispatch(Commands(), argc, argv);
  if (!std::cout.flush() && result.ok()) {
    result = absl::UnavailableError("cannot write to standard output");
  }
  if (result.ok()) return *result;
  std::cerr << "unoref: " << PrintableLines(result.status().message()) << "\n";
  return ExitStatus(result.status());
}

}  // namespace
}  // namespace unoref

int main(int argc, char** argv) { return unoref::Main(argc, argv); }
