#include "referee/agents/source/build.h"

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "referee/agents/sandbox/built_files.h"
#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/content_hash.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/system/process.h"
#include "referee/platform/system/shortage.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// What a build depends on. The SDKs come and go with this program.
absl::StatusOr<std::string> Fingerprint(const Spec& spec) {
  const fs::path folder = spec.directory;
  ASSIGN_OR_RETURN(const FileHashes files, HashFiles(folder));
  std::error_code error;
  const auto installed = fs::last_write_time(kThisProgram, error);
  return ToHex(Hasher("build")
                   .Add(ContentHash(files))
                   .Add(absl::StrCat(installed.time_since_epoch().count()))
                   .Add(ProgramPath().native())
                   .Add(spec.sandboxed ? "sandboxed" : "bare")
                   .Add(folder.native())
                   .Add(spec.runtime_folder)
                   .Finish());
}

// A stamp is the fingerprint and then paths, with a NUL after each.
bool IsStamped(const fs::path& folder, const std::string& fingerprint) {
  std::ifstream stamp(folder / kBuildStamp);
  std::string entry;
  if (!std::getline(stamp, entry, '\0') || entry != fingerprint) return false;
  std::error_code error;
  while (std::getline(stamp, entry, '\0')) {
    if (!fs::exists(fs::symlink_status(folder / entry, error))) return false;
  }
  return true;
}

// A folder that cannot be written is built each time.
void Stamp(const fs::path& folder, const std::string& fingerprint) {
  std::ofstream stamp(folder / kBuildStamp);
  stamp << fingerprint << '\0';
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const fs::path path = entry->path().lexically_relative(folder);
    const bool transient = path == ".git" || path == "runs";
    if (transient || entry.depth() == 1) entry.disable_recursion_pending();
    if (!transient) stamp << path.native() << '\0';
  }
}

// In these two, an InvalidArgument is a clause about the build.
absl::Status BuildBare(const Spec& spec, int output_fd) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Process> process,
                   Process::Start({.command = UseRuntime(spec) + spec.build,
                                   .directory = spec.directory,
                                   .output_fd = output_fd}));
  const int status = process->Wait();
  return status == 0 ? absl::OkStatus() : BadInput(DescribeExit(status));
}

absl::Status BuildInSandbox(const Spec& spec, int output_fd, CoreClaim* claim) {
  ASSIGN_OR_RETURN(const Inventory before, TakeInventory(spec));
  ASSIGN_OR_RETURN(const std::unique_ptr<Sandbox> sandbox,
                   Sandbox::Start(spec, Job::kBuild, before, output_fd));
  while (claim != nullptr && !claim->cancelled() &&
         !sandbox->process().ExitStatus()) {
    sandbox->Pause(claim->Renew(1, 0).cores == 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (claim != nullptr) claim->Renew(0, 0);
  if (claim != nullptr && claim->cancelled()) return absl::CancelledError();
  const int status = sandbox->process().Wait();
  RETURN_IF_ERROR(sandbox->CheckStarted());
  if (status != 0) {
    return BadInput(
        sandbox->breach().value_or(DescribeExit(status) + SandboxHint(spec)));
  }
  return KeepBuiltFiles(sandbox->folder(), before, spec.directory);
}

}  // namespace

absl::StatusOr<std::string> Build(const Spec& spec, const std::string& name,
                                  CoreClaim* claim) {
  if (spec.build.empty()) return "";
  ASSIGN_OR_RETURN(const Descriptor output, MakeMemoryFile());
  absl::Status status = spec.sandboxed
                            ? BuildInSandbox(spec, output.get(), claim)
                            : BuildBare(spec, output.get());
  std::string lines = FirstAndLastOutput(output.get());
  if (status.ok()) return lines;
  RETURN_IF_ERROR(CheckHeadroom(kRoomToStart));
  if (!absl::IsInvalidArgument(status)) return status;
  return BadInput("the build of agent ", name, " ", status.message(), lines);
}

absl::Status BuildIfChanged(const Spec& spec, const std::string& name,
                            absl::FunctionRef<void()> announce) {
  if (spec.build.empty()) return absl::OkStatus();
  const fs::path folder = spec.directory;
  // Shards that start together take turns.
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  ASSIGN_OR_RETURN(const std::string before, Fingerprint(spec));
  if (IsStamped(folder, before)) return absl::OkStatus();
  announce();
  std::error_code error;
  fs::remove(folder / kBuildStamp, error);
  RETURN_IF_ERROR(Build(spec, name).status());
  ASSIGN_OR_RETURN(const std::string after, Fingerprint(spec));
  // Where a .gitignore names what the build writes, any other change may be an
  // edit that came too late for it.
  Stamp(folder, fs::exists(folder / ".gitignore", error) ? before : after);
  return absl::OkStatus();
}

}  // namespace unoref
