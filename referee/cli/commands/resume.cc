#include <iostream>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/agent_files.h"
#include "referee/cli/local/play.h"
#include "referee/cli/local/run_folder.h"
#include "referee/cli/local/settings.h"
#include "referee/cli/local/summary.h"
#include "referee/cli/person/games.h"
#include "referee/cli/tuning/tuning.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

absl::StatusOr<int> Resume(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const MachineUse use, ReadMachineUse(arguments));
  ASSIGN_OR_RETURN(const auto folder,
                   DiskFolder::Open(arguments.Text("folder")));
  // Neither a finished run that is read-only nor a stray folder gets a lock.
  absl::Status locked = folder->Size(kRunFile).status();
  if (locked.ok()) locked = folder->Lock();
  if (absl::IsInvalidArgument(locked)) return locked;
  if (const auto file = RunFile::Read(*folder);
      file.ok() && file->header().has_tuning()) {
    return ResumeTuning(folder->path(), file->header(), use, arguments);
  }
  ASSIGN_OR_RETURN(Audit audit, AuditFolder(*folder));
  if (audit.damaged || !audit.state) {
    return At(folder->path(), FirstProblem(audit));
  }
  if (audit.complete()) {
    RETURN_IF_ERROR(PrintSummary(*audit.state, folder->path(), arguments));
    return kDone;
  }
  RETURN_IF_ERROR(locked);
  const bool all_played = audit.state->tournament->complete();
  std::vector<Spec> specs;
  if (!all_played) {
    const stored::Header& header = audit.state->plan->header;
    if (header.move_time_micros() == 0) {
      arguments.SayUnused("concurrency", "the run has --debug");
    }
    ASSIGN_OR_RETURN(specs, PrepareSameAgents(folder->path(), header));
  }
  if (!audit.problems.empty()) {
    std::cerr << "Repairing " << Printable(audit.problems[0].ToText())
              << (all_played ? "\n" : "\nThe run will get a new seal.\n");
  }
  ASSIGN_OR_RETURN(RunState state, Recover(*folder, std::move(audit)));
  if (!all_played && HasPerson(state.plan->header))
    return ResumeGames(*folder, state, specs, arguments);
  for (const Flag& flag : GameAddressFlags())
    arguments.SayUnused(flag.name, "the run waits for no person");
  if (!all_played) {
    std::cerr << "Resuming after " << WithCommas(state.tournament->finished())
              << " of " << Count(state.tournament->size(), "match") << ", with "
              << WithCommas(std::ssize(state.unfinished)) << " in progress\n";
    RETURN_IF_ERROR(Play(*folder, state, specs, use, folder->path()));
  } else if (!state.file.matches_hash()) {
    RETURN_IF_ERROR(Run(*folder, state).Close(state.file.played()));
  }
  RETURN_IF_ERROR(PrintSummary(state, folder->path(), arguments));
  return kDone;
}

}  // namespace

Command ResumeCommand() {
  std::vector<Flag> flags = MachineUseFlags();
  flags.insert(flags.begin(), RunFolderOperand());
  for (const Flag& flag : GameAddressFlags()) flags.push_back(flag);
  flags.push_back(JsonFlag());
  return {"resume", "Go on with an unfinished run or tuning, as it was begun",
          flags, Resume};
}

}  // namespace unoref
