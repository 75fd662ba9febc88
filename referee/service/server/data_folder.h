#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/system/folder_lock.h"

namespace unoref {

// The `--data` of a server or a worker, which is locked against another.
class DataFolder {
 public:
  // A new one is for this user alone.
  static absl::StatusOr<DataFolder> Open(const std::string& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path cache() const { return path_ / "built-agents"; }
  // Empty at the start.
  std::filesystem::path scratch() const { return path_ / "server-scratch"; }
  std::filesystem::path token_file() const { return path_ / "admin.token"; }

  // Makes the file if there is none.
  absl::StatusOr<std::string> AdministratorToken() const;

 private:
  std::filesystem::path path_;
  FolderLock lock_;
};

}  // namespace unoref
