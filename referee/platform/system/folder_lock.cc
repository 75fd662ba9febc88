#include "referee/platform/system/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <chrono>
#include <thread>

namespace unoref {
namespace {

// Waits for up to 100 ms, since IsTaken holds the lock for an instant.
bool Lock(const Descriptor& file) {
  for (int tries = 10; flock(file.get(), LOCK_EX | LOCK_NB) != 0; --tries) {
    if (errno != EWOULDBLOCK || tries == 0) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

bool IsLocked(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  return file.valid() && flock(file.get(), LOCK_SH | LOCK_NB) != 0 &&
         errno == EWOULDBLOCK;
}

}  // namespace

absl::StatusOr<FolderLock> FolderLock::Take(const std::string& path,
                                            const absl::Status& busy) {
  FolderLock lock;
  lock.folder_ =
      Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock.folder_.valid()) return SystemError("open", path);
  if (!Lock(lock.folder_) && errno == EWOULDBLOCK) return busy;
  lock.file_ =
      Descriptor(openat(lock.folder_.get(), kFile,
                        O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!lock.file_.valid()) return SystemError("write", path + "/" + kFile);
  if (Lock(lock.file_)) return lock;
  return errno == EWOULDBLOCK ? busy : SystemError("lock", path + "/" + kFile);
}

bool FolderLock::IsTaken(const std::string& path) {
  return IsLocked(path) || IsLocked(path + "/" + kFile);
}

}  // namespace unoref
