#pragma once

#include <memory>
#include <string>

#include "referee/platform/system/descriptor.h"
#include "referee/platform/system/folder_lock.h"
#include "referee/play/log/folder.h"

namespace unoref {

// A run folder on disk.
class DiskFolder final : public Folder {
 public:
  static absl::StatusOr<std::unique_ptr<DiskFolder>> Open(
      const std::string& path);

  // Keeps other referees out until this is destroyed or the process dies.
  // Readers need no lock.
  absl::Status Lock();

  const std::string& path() const { return path_; }

  absl::StatusOr<std::vector<std::string>> List() const override;
  absl::StatusOr<int64_t> Size(const std::string& name) const override;
  absl::Status Read(const std::string& name, int64_t offset, int64_t size,
                    std::string& out) const override;
  absl::Status Append(const std::string& name,
                      absl::string_view bytes) override;
  absl::Status Truncate(const std::string& name, int64_t size) override;
  absl::Status Rename(const std::string& from, const std::string& to) override;
  absl::Status Remove(const std::string& name) override;

 private:
  DiskFolder(std::string path, Descriptor directory)
      : path_(std::move(path)), directory_(std::move(directory)) {}

  Descriptor OpenFile(const std::string& name, int flags) const;
  absl::Status Failure(absl::string_view verb, const std::string& name) const;
  absl::Status SyncDirectory();

  std::string path_;
  Descriptor directory_;
  FolderLock lock_;
};

}  // namespace unoref
