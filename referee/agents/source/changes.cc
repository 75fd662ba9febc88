#include "referee/agents/source/changes.h"

#include <map>

#include "absl/strings/str_join.h"
#include "referee/agents/source/gitignore.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"

namespace unoref {

absl::StatusOr<Changes> Changes::Find(const std::string& folder,
                                      const FileHashes& before) {
  ASSIGN_OR_RETURN(const FileHashes now, HashFiles(folder));
  const auto counts = [](const std::string& path) {
    return std::filesystem::path(path).filename() != ".gitignore";
  };
  std::map<std::string, Hash> left(before.begin(), before.end());
  Changes changes;
  for (const auto& [path, hash] : now) {
    const auto earlier = left.extract(path);
    if (!counts(path) || (earlier && earlier.mapped() == hash)) continue;
    (earlier ? changes.edited : changes.added).push_back(path);
  }
  for (const auto& [path, hash] : left) {
    if (!counts(path)) continue;
    ASSIGN_OR_RETURN(const bool ignored, IsIgnored(folder, path));
    (ignored ? changes.ignored : changes.removed).push_back(path);
  }
  return changes;
}

std::string Changes::Describe(const std::string& folder) const {
  std::vector<std::string> kinds;
  for (const auto& [label, paths] : {std::pair("edited: ", &edited),
                                     {"gone: ", &removed},
                                     {"new: ", &added}}) {
    if (!paths->empty()) kinds.push_back(label + FirstFew(*paths));
  }
  return absl::StrCat(
      "has changed since the run began (", absl::StrJoin(kinds, "; "),
      "); put that back as it was, or if it is no part of the bot, name it in ",
      folder, "/.gitignore");
}

absl::StatusOr<std::string> ChangeWatch::Check() {
  if (!spec_.is_folder) return CheckCommand();
  if (spec_.files.empty()) return "";
  const absl::StatusOr<Changes> changes =
      Changes::Find(spec_.directory, spec_.files);
  if (!changes.ok() || !changes->edited.empty() || !changes->removed.empty()) {
    return absl::FailedPreconditionError(absl::StrCat(
        "the agent in ", spec_.directory, " must be started again, but ",
        changes.ok() ? changes->Describe(spec_.directory)
                     : std::string(changes.status().message())));
  }
  // A crash itself may leave a file, so these stop nothing.
  std::vector<std::string> kinds;
  if (!changes->added.empty())
    kinds.push_back("new: " + FirstFew(changes->added));
  if (!changes->ignored.empty()) {
    kinds.push_back("now in .gitignore, so not compared: " +
                    FirstFew(changes->ignored));
  }
  const std::string news = absl::StrJoin(kinds, "; ");
  if (std::exchange(told_, news) == news || news.empty()) return "";
  return "is started again, though its folder has changed (" + news + ")";
}

// Nothing says which files a command's code is in, but it may name some.
std::string ChangeWatch::CheckCommand() {
  const auto since = std::exchange(started_, decltype(started_)::clock::now());
  std::vector<std::string> changed;
  for (const std::string& word : CommandWords(spec_.command)) {
    const auto path = std::filesystem::path(spec_.directory) / word;
    std::error_code error;
    if (is_regular_file(path, error) && last_write_time(path, error) > since) {
      changed.emplace_back(word);
    }
  }
  if (changed.empty()) return "";
  return "is started again, though its command names files that have "
         "changed: " +
         FirstFew(changed);
}

}  // namespace unoref
