#include "referee/agents/sandbox/inventory.h"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "referee/agents/sandbox/program.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/folder.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxEntries = 200'000;
constexpr int kMaxPathSize = 1000;
constexpr int kMaxHidden = 50;
constexpr int64_t kBlockSize = 4096;

Inventory::Entry ToEntry(const struct stat& file) {
  if (S_ISDIR(file.st_mode)) return {.mode = S_IFDIR};
  return {file.st_mode & (S_IFMT | S_IRWXU), file.st_size, file.st_mtim.tv_sec,
          file.st_mtim.tv_nsec};
}

}  // namespace

absl::StatusOr<Inventory> Inventory::Take(const std::string& folder,
                                          const std::set<std::string>& hidden) {
  Inventory inventory;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string path = entry->path().lexically_relative(folder);
    struct stat file = {};
    if (lstat(entry->path().c_str(), &file) != 0) continue;
    const bool is_folder = S_ISDIR(file.st_mode);
    if (path == "runs" || path == ".git" || path == kBuildStamp ||
        hidden.contains(path) ||
        (is_folder && access((entry->path() / kRunFile).c_str(), F_OK) == 0)) {
      entry.disable_recursion_pending();
      if (is_folder) inventory.hidden_folders.insert(path);
    } else {
      const int64_t size = (inventory.entries[path] = ToEntry(file)).size;
      // The bound keeps sparse files from overflowing the sum.
      inventory.size +=
          (std::min(size, int64_t{1} << 40) / kBlockSize + 1) * kBlockSize;
    }
    if (inventory.entries.size() > kMaxEntries || path.size() > kMaxPathSize ||
        inventory.hidden_folders.size() > kMaxHidden) {
      return BadInput("has too much in its folder for a sandbox, which takes ",
                      WithCommas(kMaxEntries), " files, paths of ",
                      WithCommas(kMaxPathSize), " bytes, and ", kMaxHidden,
                      " run folders outside runs/");
    }
  }
  if (!error) return inventory;
  return BadInput("has a folder that cannot be read: ", error.message());
}

}  // namespace unoref
