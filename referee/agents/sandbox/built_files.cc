#include "referee/agents/sandbox/built_files.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "referee/agents/sandbox/caps.h"
#include "referee/platform/status.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// The paths of `a` that `b` lacks, or has otherwise.
std::vector<std::string> Differing(const Inventory& a, const Inventory& b) {
  std::vector<std::string> paths;
  for (const auto& [path, entry] : a.entries) {
    const auto other = b.entries.find(path);
    if (other == b.entries.end() || other->second != entry) {
      paths.push_back(path);
    }
  }
  return paths;
}

absl::Status CannotWrite(const fs::path& path) {
  if (errno == EEXIST) return BadInput("tried to replace what it may not see");
  return absl::UnavailableError(SystemError("write", path.native()).message());
}

absl::Status CopyFile(const fs::path& from, const fs::path& to) {
  const Descriptor source(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat file = {};
  if (fstat(source.get(), &file) != 0) {
    return BadInput("left ", Quoted(to.filename().native()), " unreadable");
  }
  const Descriptor target(
      open(to.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!target.valid()) return CannotWrite(to);
  ssize_t sent = 1;
  while (sent > 0) sent = sendfile(target.get(), source.get(), nullptr, kMiB);
  const std::array times = {file.st_atim, file.st_mtim};
  if (sent < 0 || fchmod(target.get(), (file.st_mode & 0755) | 0600) != 0 ||
      futimens(target.get(), times.data()) != 0) {
    return CannotWrite(to);
  }
  return absl::OkStatus();
}

absl::Status Copy(const fs::path& copy, const fs::path& path, mode_t mode,
                  const fs::path& folder) {
  const fs::path to = folder / path;
  if (S_ISREG(mode)) return CopyFile(copy / path, to);
  if (S_ISDIR(mode) &&
      (mkdir(to.c_str(), 0755) != 0 || chmod(to.c_str(), 0755) != 0)) {
    return CannotWrite(to);
  }
  if (S_ISLNK(mode)) {
    std::error_code error;
    fs::path target = fs::read_symlink(copy / path, error);
    if (IsWithin(target, kBotFolder)) {
      target = target.lexically_relative((kBotFolder / path).parent_path());
    }
    if (symlink(target.c_str(), to.c_str()) != 0) return CannotWrite(to);
  }
  return absl::OkStatus();
}

// Whether a link leads to something that the sandbox could see anyway.
bool IsHarmless(const fs::path& link, const fs::path& folder) {
  std::error_code error;
  const fs::path target = fs::canonical(link, error);
  const auto holds_it = [&](const fs::path& tree) {
    return IsWithin(target, tree);
  };
  return !error &&
         (holds_it(fs::canonical(folder, error)) || holds_it("/usr") ||
          std::ranges::any_of(InstalledFiles(), holds_it));
}

}  // namespace

absl::Status KeepBuiltFiles(const std::string& copy, const Inventory& before,
                            const std::string& folder) {
  ASSIGN_OR_RETURN(const Inventory after,
                   Inventory::Take(copy, before.hidden_folders));
  // Holes and hard links took no room in the copy.
  if (after.size > before.size + kMaxGrowth) return BadInput(PassedGrowthCap());

  // All that changed goes first, so nothing is written through an old link.
  const fs::path root = folder;
  std::vector<std::string> gone = Differing(before, after);
  std::ranges::reverse(gone);
  for (const std::string& path : gone) {
    if (remove((root / path).c_str()) != 0 && errno != ENOENT &&
        errno != ENOTEMPTY) {
      return CannotWrite(root / path);
    }
  }
  absl::Status status;
  std::vector<fs::path> links;
  for (const std::string& path : Differing(after, before)) {
    const mode_t mode = after.entries.at(path).mode;
    status = Copy(copy, path, mode, root);
    if (!status.ok()) break;
    if (S_ISLNK(mode)) links.push_back(root / path);
  }
  // Only now is it known where a chain of links ends.
  for (const fs::path& link : links) {
    if (!IsHarmless(link, root)) unlink(link.c_str());
  }
  return status;
}

}  // namespace unoref
