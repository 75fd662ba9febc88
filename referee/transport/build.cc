#include "referee/transport/build.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "referee/status_macros.h"
#include "referee/transport/capped_output.h"
#include "referee/transport/content_hash.h"
#include "referee/transport/process.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// What a build depends on. The SDKs come and go with this program.
absl::StatusOr<std::string> Fingerprint(const fs::path& folder) {
  ASSIGN_OR_RETURN(const Hash content, HashFolder(folder));
  std::error_code error;
  const auto installed = fs::last_write_time(kThisProgram, error);
  return ToHex(Hasher("build")
                   .Add(content)
                   .Add(absl::StrCat(installed.time_since_epoch().count()))
                   .Add(fs::read_symlink(kThisProgram, error).native())
                   .Add(folder.native())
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

}  // namespace

absl::StatusOr<std::string> Build(const Spec& spec, const std::string& name) {
  const Descriptor output(memfd_create("build", MFD_CLOEXEC));
  ASSIGN_OR_RETURN(const std::unique_ptr<Process> process,
                   Process::Start({.command = spec.build,
                                   .directory = spec.directory,
                                   .output_fd = output.get()}));
  while (true) {
    if (const std::optional<int> status = process->ExitStatus()) {
      std::string lines = FirstAndLastOutput(output.get());
      if (*status == 0) return lines;
      return BadInput("the build of agent ", name, " ", DescribeExit(*status),
                      lines);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

absl::Status BuildIfChanged(const Spec& spec, const std::string& name,
                            absl::FunctionRef<void()> announce) {
  if (spec.build.empty()) return absl::OkStatus();
  const fs::path folder = spec.directory;
  // Shards that start together take turns.
  const Descriptor lock(open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  ASSIGN_OR_RETURN(const std::string before, Fingerprint(folder));
  if (IsStamped(folder, before)) return absl::OkStatus();
  announce();
  std::error_code error;
  fs::remove(folder / kBuildStamp, error);
  RETURN_IF_ERROR(Build(spec, name).status());
  ASSIGN_OR_RETURN(const std::string after, Fingerprint(folder));
  // Where a .gitignore names what the build writes, any other change may be an
  // edit that came too late for it.
  Stamp(folder, fs::exists(folder / ".gitignore", error) ? before : after);
  return absl::OkStatus();
}

}  // namespace unoref
