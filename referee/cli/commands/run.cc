#include "referee/cli/flags/command.h"
#include "referee/cli/flags/tournament_file.h"
#include "referee/cli/local/new_run.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/remote/remote_run.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/tournament/plan.h"

namespace unoref {
namespace {

using enum Flag::Type;

absl::StatusOr<int> RunTournament(const Arguments& given) {
  ASSIGN_OR_RETURN(const Arguments arguments,
                   WithTournamentFile(given, RunCommand().flags));
  const bool remote = IsForServer(arguments);
  absl::StatusOr<RunSettings> read = ReadRunSettings(
      arguments, remote ? std::vector<Value>() : arguments.All("agent"));
  if (absl::IsNotFound(read.status())) {
    return BadInput(read.status().message(),
                    ", or for a server's agent add --server");
  }
  ASSIGN_OR_RETURN(RunSettings settings, std::move(read));
  RETURN_IF_ERROR(ReadSchedule(arguments, settings.schedule));
  stored::Header header = MakeHeader(settings);
  if (remote) return RunOnServer(header, arguments);
  return Launch(std::move(header), arguments);
}

}  // namespace

Command RunCommand() {
  std::vector<Flag> flags = {
      {"file", kOptionalOperand, "FILE",
       "A TOML file whose keys are these flags"},
      {"agent", kList, "[NAME=]SPEC",
       "An agent; repeat for each. SPEC is a bot's "
       "FOLDER[@REVISION][,NAME=VALUE]..., builtin:random, "
       "builtin:careful, builtin:search, builtin:expert, cmd:COMMAND, "
       "HOST:PORT, unix:PATH or "
       "tls://HOST:PORT"},
      {"title", kText, "TEXT", "What the pages call it",
       "its format and agents"},
      {"format", kText, "NAME", "round-robin, gauntlet, swiss or knockout",
       "round-robin"},
      {"seats", kNumber, "N", "The seats at a table, from 2 to 10", "2"},
      {"matches", kNumber, "N",
       "The fewest matches for each agent; in a gauntlet, for each opponent; "
       "in a swiss or a knockout, for each table of a stage",
       "100"},
      {"stages", kNumber, "N", "The stages of a swiss",
       "log2 of the agents, rounded up"},
      {"paired", kSwitch, "", "Play each deal again with the seats rotated"},
      {"common-deals", kSwitch, "",
       "In a gauntlet, give each later agent the same cards, in every seat, "
       "against the first agents"},
      {"shard", kText, "I/N",
       "A part to play: the deals whose number mod N is I"},
      {"server", kText, "ADDRESS",
       "A server to play on, where a SPEC may be NAME[@VERSION]"},
      {"all", kSwitch, "",
       "Enter every agent on the server, as it was last submitted"},
  };
  for (const Flag& flag : PlayFlags()) flags.push_back(flag);
  return {"run", "Play a tournament and print the standings", flags,
          RunTournament};
}

}  // namespace unoref
