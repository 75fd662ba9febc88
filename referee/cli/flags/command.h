#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"

namespace unoref {

// Exit statuses.
inline constexpr int kDone = 0;
inline constexpr int kCheckFailed = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kEnvironmentFailed = 3;
inline constexpr int kInterrupted = 130;

struct Command {
  std::string name;
  std::string summary;
  std::vector<Flag> flags;
  // Returns the exit status, or an error for `main` to print and map to one.
  absl::StatusOr<int> (*run)(const Arguments& arguments);
  // In place of `flags` and `run`: commands that follow its name, each named
  // "NAME VERB".
  std::vector<Command> verbs = {};

  std::string last_word() const { return name.substr(name.rfind(' ') + 1); }
};

inline Flag RunFolderOperand() {
  return {"folder", Flag::Type::kOperand, "DIR", "A run folder"};
}

inline Flag SpecOperand() {
  return {"spec", Flag::Type::kOperand, "SPEC",
          "A bot's folder, or any other SPEC of `unoref run`"};
}

inline Flag OutFlag() {
  return {"out", Flag::Type::kText, "DIR", "A new run folder",
          "runs/<date and time>"};
}

inline Flag AlwaysJsonFlag() {
  return {"json", Flag::Type::kSwitch, "", "Print JSON, as it does anyway"};
}

inline Flag CsvFlag() {
  return {"csv", Flag::Type::kSwitch, "", "Print a table for a spreadsheet"};
}

inline Flag JsonFlag() {
  return {"json", Flag::Type::kSwitch, "", "Print one JSON object"};
}

// Each is in the file of its name.
Command RunCommand();
Command CompareCommand();
Command TuneCommand();
Command PlayCommand();
Command ResumeCommand();
Command StandingsCommand();
Command MergeCommand();
Command VerifyCommand();
Command MatchesCommand();
Command ReplayCommand();
Command ReviewCommand();
Command ViewCommand();
Command DatasetCommand();
Command SecretCommand();
Command JudgeCommand();
Command NewCommand();
Command CheckCommand();
Command SdkCommand();
Command AgentCommand();
Command ServeCommand();
Command UserCommand();
Command SubmitCommand();
Command SubmissionsCommand();
Command DeleteCommand();
Command ConnectCommand();
Command LogsCommand();
Command ListCommand();
Command CancelCommand();
Command LadderCommand();
Command ExportCommand();
Command ImportCommand();
Command WorkerCommand();
Command ContestCommand();
Command DownloadCommand();
Command SiteCommand();

struct CommandGroup {
  std::string heading;
  std::vector<Command> commands;
};

// Runs the command that the line names, or prints the help that it asks for.
absl::StatusOr<int> Dispatch(const std::vector<CommandGroup>& groups, int argc,
                             char** argv);

}  // namespace unoref
