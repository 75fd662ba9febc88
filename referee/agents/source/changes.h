// The code that began a run must finish it.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/spec.h"

namespace unoref {

// How an agent's folder differs from what it was. The .gitignore files may
// change, so that a user can mend them in mid-run.
struct Changes {
  static absl::StatusOr<Changes> Find(const std::string& folder,
                                      const FileHashes& before);

  // "edited: bot.py; new: diary.txt", and what to do about it.
  std::string Describe(const std::string& folder) const;

  std::vector<std::string> edited;
  std::vector<std::string> removed;
  std::vector<std::string> added;
  std::vector<std::string> ignored;  // They counted then, but do not now.
};

// Looks at an agent each time that it is to be started again.
class ChangeWatch {
 public:
  // `spec` must outlive this.
  explicit ChangeWatch(const Spec& spec) : spec_(spec) {}

  // An error if one of its folder's files is edited or gone. Otherwise a notice
  // of anything else that may make a difference, or "".
  absl::StatusOr<std::string> Check();

 private:
  std::string CheckCommand();

  const Spec& spec_;
  std::filesystem::file_time_type started_ =
      std::filesystem::file_time_type::clock::now();
  std::string told_;
};

}  // namespace unoref
