#include "referee/cli/local/run_folder.h"

#include <filesystem>

#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "referee/platform/status.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

constexpr const char* kRuns = "runs";
constexpr const char* kLatest = "runs/latest";

absl::StatusOr<std::string> MakeDatedFolder() {
  const std::string stem =
      fs::path(kRuns) /
      absl::FormatTime("%Y-%m-%d_%H-%M-%S", absl::Now(), absl::LocalTimeZone());
  for (int n = 1;; ++n) {
    std::string path = n == 1 ? stem : absl::StrCat(stem, "_", n);
    std::error_code error;
    if (fs::create_directories(path, error)) return path;
    if (error) return CannotMake(path, error);
  }
}

// The link is a convenience, so a file system without links does without.
void LinkLatest(const fs::path& target) {
  std::error_code error;
  if (fs::is_symlink(kLatest, error)) fs::remove(kLatest, error);
  if (!target.empty()) fs::create_directory_symlink(target, kLatest, error);
}

}  // namespace

bool IsNewOrEmpty(const std::string& path) {
  std::error_code error;
  if (!fs::exists(path, error)) return true;
  for (const auto& entry : fs::directory_iterator(path, error)) {
    if (entry.path().filename() != FolderLock::kFile) return false;
  }
  return !error;
}

absl::Status NewRunFolder::Check(const std::string& path) {
  if (IsNewOrEmpty(path)) return absl::OkStatus();
  std::error_code error;
  if (fs::exists(fs::path(path) / kRunFile, error)) {
    return BadInput("--out: ", path,
                    " already holds a run; choose another folder, or go on "
                    "with: unoref resume ",
                    ShellWord(path));
  }
  return BadInput("--out: ", path,
                  " is not an empty folder; choose a new or empty one");
}

absl::StatusOr<NewRunFolder> NewRunFolder::CreateEmpty(
    const std::string& path) {
  NewRunFolder made;
  std::string actual = path;
  std::error_code error;
  if (path.empty()) {
    ASSIGN_OR_RETURN(actual, MakeDatedFolder());
  }
  made.made_folder_ = path.empty() || fs::create_directories(path, error);
  if (error) return CannotMake(path, error);
  ASSIGN_OR_RETURN(made.folder_, DiskFolder::Open(actual));
  RETURN_IF_ERROR(made.folder_->Lock());
  RETURN_IF_ERROR(Check(actual));
  if (path.empty()) {
    made.linked_ = true;
    made.previous_latest_ = fs::read_symlink(kLatest, error);
    LinkLatest(fs::path(actual).filename());
  }
  return made;
}

absl::StatusOr<NewRunFolder> NewRunFolder::Create(
    const std::string& path, const stored::Header& header) {
  ASSIGN_OR_RETURN(NewRunFolder made, CreateEmpty(path));
  absl::Status written = RunFile::Create(*made.folder_, header).status();
  if (written.ok()) return made;
  made.Discard();
  return written;
}

void NewRunFolder::Discard() {
  const fs::path path = folder_->path();
  std::error_code error;
  fs::remove_all(path / kAgentsFolder, error);
  for (const std::string& name :
       folder_->List().value_or(std::vector<std::string>())) {
    fs::remove(path / name, error);
  }
  if (made_folder_) {
    fs::remove(path / FolderLock::kFile, error);
    fs::remove(path, error);
  }
  if (!linked_) return;
  LinkLatest(previous_latest_);
  rmdir(kRuns);
}

absl::StatusOr<OpenRun> OpenRun::Open(const std::string& path) {
  ASSIGN_OR_RETURN(auto folder, DiskFolder::Open(path));
  ASSIGN_OR_RETURN(RunState state, At(folder->path(), ReadRunFile(*folder)));
  return OpenRun{std::move(folder), std::move(state)};
}

absl::StatusOr<Audit> AuditFolder(const DiskFolder& folder) {
  return At(folder.path(), AuditLog(folder, CoreCount()));
}

absl::StatusOr<RunState> ReadSoundRun(const std::string& path) {
  ASSIGN_OR_RETURN(const auto folder, DiskFolder::Open(path));
  ASSIGN_OR_RETURN(Audit audit, AuditFolder(*folder));
  RETURN_IF_ERROR(At(folder->path(), FirstProblem(audit)));
  return *std::move(audit.state);
}

}  // namespace unoref
