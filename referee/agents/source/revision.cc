#include "referee/agents/source/revision.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "referee/platform/status.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/system/files.h"
#include "referee/platform/system/installation.h"
#include "referee/platform/system/process.h"
#include "referee/platform/text/display.h"

namespace unoref {

namespace {

namespace fs = std::filesystem;

constexpr std::chrono::days kUnusedCopyLife(30);

struct GitAnswer {
  int status;
  std::string output;      // Without its last line break.
  std::string last_lines;  // The same, to follow a message.
};

absl::StatusOr<GitAnswer> AskGit(const std::string& folder,
                                 const std::string& command) {
  ASSIGN_OR_RETURN(const Descriptor output, MakeMemoryFile());
  // In a git hook, these name the hook's own repository.
  ASSIGN_OR_RETURN(
      const std::unique_ptr<Process> process,
      Process::Start(
          {.command = "unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE; " + command,
           .directory = folder,
           .output_fd = output.get()}));
  const int status = process->Wait();
  return GitAnswer{status,
                   std::string(absl::StripTrailingAsciiWhitespace(
                       ReadEnd(output.get(), 4096))),
                   LastOutput(output.get())};
}

// The hash of what `name` means to git, or "" if it means no one object.
absl::StatusOr<std::string> FindObject(const std::string& folder,
                                       const std::string& name) {
  if (name.starts_with('-')) return "";
  ASSIGN_OR_RETURN(const GitAnswer answer,
                   AskGit(folder, "git rev-parse --verify " + ShellWord(name) +
                                      " 2>/dev/null"));
  return answer.status == 0 &&
                 std::ranges::all_of(answer.output, absl::ascii_isxdigit)
             ? answer.output
             : "";
}

absl::Status CheckRepository(const std::string& folder) {
  ASSIGN_OR_RETURN(const GitAnswer answer, AskGit(folder, "git rev-parse"));
  if (answer.status == 0) return absl::OkStatus();
  if (answer.status == 127) {
    return absl::UnavailableError(
        "a revision needs git, which is not on the PATH; install it (sudo apt "
        "install git)");
  }
  return BadInput(
      folder,
      " is in no git repository that can be read, so it has no revisions",
      answer.last_lines);
}

void RemoveUnusedCopies(const fs::path& copies) {
  const auto oldest = fs::file_time_type::clock::now() - kUnusedCopyLife;
  std::error_code error;
  for (const auto& home : fs::directory_iterator(copies, error)) {
    if (home.last_write_time(error) < oldest && !error) RemoveTree(home);
  }
}

// Commits that leave the folder alone have one tree, and so share a build.
absl::StatusOr<std::string> CopyTree(const std::string& folder,
                                     const std::string& tree) {
  if (CachePath().empty()) {
    return absl::UnavailableError(
        "there is nowhere to keep a revision; set HOME or XDG_CACHE_HOME");
  }
  const fs::path home = CachePath() / "revisions" / tree;
  std::string files = home / "files";
  std::error_code error;
  fs::create_directories(files, error);
  if (error) return CannotMake(files, error);
  fs::last_write_time(home, fs::file_time_type::clock::now(), error);
  RemoveUnusedCopies(home.parent_path());
  // Shards that start together take turns, so git's own lock can only be stale.
  const Descriptor lock(open(home.c_str(), O_RDONLY | O_CLOEXEC));
  flock(lock.get(), LOCK_EX);
  fs::remove(home / "index.lock", error);
  // Unlike `git archive`, this leaves out nothing that is marked export-ignore.
  ASSIGN_OR_RETURN(
      const GitAnswer answer,
      AskGit(folder,
             absl::StrCat(
                 "repository=$(git rev-parse --absolute-git-dir) && cd ",
                 ShellWord(files),
                 " && GIT_INDEX_FILE=", ShellWord((home / "index").native()),
                 " git --git-dir=\"$repository\" --work-tree=. -c "
                 "core.fsmonitor= -c core.splitIndex=false"
                 " read-tree --reset -u --no-sparse-checkout "
                 "--no-recurse-submodules ",
                 tree)));
  if (answer.status == 0) return files;
  return absl::UnavailableError(
      absl::StrCat("git cannot copy it to ", files, answer.last_lines));
}

}  // namespace

absl::StatusOr<Revision> CheckOutRevision(const std::string& folder,
                                          const std::string& revision) {
  RETURN_IF_ERROR(CheckRepository(folder));
  ASSIGN_OR_RETURN(const std::string commit,
                   FindObject(folder, revision + "^{commit}"));
  if (commit.empty()) {
    return absl::NotFoundError(absl::StrCat(
        "the repository of ", folder, " has no revision ", Quoted(revision),
        "; name a commit, a branch or a tag, as in HEAD~1"));
  }
  ASSIGN_OR_RETURN(const std::string manifest,
                   FindObject(folder, commit + ":./agent.toml"));
  ASSIGN_OR_RETURN(const std::string tree, FindObject(folder, commit + ":./"));
  if (manifest.empty() || tree.empty()) {
    return BadInput("commit ", commit.substr(0, 7), " has no agent.toml in ",
                    folder);
  }
  ASSIGN_OR_RETURN(const GitAnswer modules,
                   AskGit(folder, "git ls-tree -r --full-tree " + tree +
                                      " | grep -q '^160000 '"));
  if (modules.status == 0) {
    return BadInput("at commit ", commit.substr(0, 7), ", ", folder,
                    " has a submodule, which a revision cannot have; check "
                    "that commit out in another folder, and enter that");
  }
  ASSIGN_OR_RETURN(std::string copy, CopyTree(folder, tree));
  return Revision{commit, std::move(copy)};
}

}  // namespace unoref
