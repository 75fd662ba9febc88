#include "referee/system/folder_lock.h"

#include <fcntl.h>
#include <sys/file.h>

namespace unoref {

absl::StatusOr<FolderLock> FolderLock::Take(const std::string& path,
                                            const absl::Status& busy) {
  FolderLock lock;
  lock.folder_ =
      Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock.folder_.valid()) return SystemError("open", path);
  if (flock(lock.folder_.get(), LOCK_EX | LOCK_NB) != 0 &&
      errno == EWOULDBLOCK) {
    return busy;
  }
  lock.file_ =
      Descriptor(openat(lock.folder_.get(), kFile,
                        O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!lock.file_.valid()) return SystemError("write", path + "/" + kFile);
  if (flock(lock.file_.get(), LOCK_EX | LOCK_NB) == 0) return lock;
  return errno == EWOULDBLOCK ? busy : SystemError("lock", path + "/" + kFile);
}

}  // namespace unoref
