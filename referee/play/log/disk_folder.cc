#include "referee/play/log/disk_folder.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/match.h"
#include "referee/platform/status.h"

namespace unoref {

absl::StatusOr<std::unique_ptr<DiskFolder>> DiskFolder::Open(
    const std::string& path) {
  Descriptor directory(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!directory.valid()) return SystemError("open the run folder", path);
  return std::unique_ptr<DiskFolder>(
      new DiskFolder(path, std::move(directory)));
}

absl::Status DiskFolder::Lock() {
  const absl::Status busy =
      BadInput(path_,
               " is locked: another referee is playing in it; wait for that "
               "one, or stop it");
  ASSIGN_OR_RETURN(lock_, FolderLock::Take(path_, busy));
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> DiskFolder::List() const {
  std::vector<std::string> names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(path_, error), end;
       !error && entry != end; entry.increment(error)) {
    std::string name = entry->path().filename();
    // Archivers leave hidden files such as ._run.unolog.
    if (absl::EndsWith(name, kLogSuffix) && name[0] != '.') {
      names.push_back(std::move(name));
    }
  }
  if (error) {
    errno = error.value();
    return SystemError("list", path_);
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<int64_t> DiskFolder::Size(const std::string& name) const {
  struct stat status = {};
  if (fstatat(directory_.get(), name.c_str(), &status, 0) != 0) {
    return Failure("read", name);
  }
  if (!S_ISREG(status.st_mode)) {
    return BadInput(path_, "/", name, " is not a regular file");
  }
  return status.st_size;
}

absl::Status DiskFolder::Read(const std::string& name, int64_t offset,
                              int64_t size, std::string& out) const {
  const Descriptor file = OpenFile(name, O_RDONLY);
  if (!file.valid() || lseek(file.get(), offset, SEEK_SET) < 0 ||
      !file.Read(size, out)) {
    return Failure("read", name);
  }
  return absl::OkStatus();
}

absl::Status DiskFolder::Append(const std::string& name,
                                absl::string_view bytes) {
  const Descriptor file = OpenFile(name, O_WRONLY | O_APPEND | O_CREAT);
  if (!file.valid()) return Failure("write", name);
  const bool is_new = lseek(file.get(), 0, SEEK_END) == 0;
  if (!file.Write(bytes) || fdatasync(file.get()) != 0) {
    return Failure("write", name);
  }
  return is_new ? SyncDirectory() : absl::OkStatus();
}

absl::Status DiskFolder::Truncate(const std::string& name, int64_t size) {
  const Descriptor file = OpenFile(name, O_WRONLY);
  if (!file.valid() || ftruncate(file.get(), size) != 0 ||
      fdatasync(file.get()) != 0) {
    return Failure("write", name);
  }
  return SyncDirectory();
}

absl::Status DiskFolder::Rename(const std::string& from,
                                const std::string& to) {
  const int directory = directory_.get();
  if (renameat(directory, from.c_str(), directory, to.c_str()) != 0) {
    return Failure("replace", to);
  }
  return SyncDirectory();
}

absl::Status DiskFolder::Remove(const std::string& name) {
  if (unlinkat(directory_.get(), name.c_str(), 0) == 0) return SyncDirectory();
  return errno == ENOENT ? absl::OkStatus() : Failure("remove", name);
}

Descriptor DiskFolder::OpenFile(const std::string& name, int flags) const {
  return Descriptor(
      openat(directory_.get(), name.c_str(), flags | O_CLOEXEC, 0666));
}

absl::Status DiskFolder::Failure(absl::string_view verb,
                                 const std::string& name) const {
  return SystemError(verb, absl::StrCat(path_, "/", name));
}

absl::Status DiskFolder::SyncDirectory() {
  if (fsync(directory_.get()) != 0) return SystemError("sync", path_);
  return absl::OkStatus();
}

}  // namespace unoref
