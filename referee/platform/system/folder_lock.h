#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {

// Keeps other writers out of a folder until it is destroyed or the process
// dies, also those on other machines that share the folder.
class FolderLock {
 public:
  // NFS shares the locks of files, but not those of folders. The file stays
  // behind: removing it would let two processes each lock one of that name.
  static constexpr const char* kFile = ".lock";

  // If another process has it, the error is `busy`.
  static absl::StatusOr<FolderLock> Take(const std::string& path,
                                         const absl::Status& busy);

  // Whether some process has it now. This writes nothing.
  static bool IsTaken(const std::string& path);

 private:
  Descriptor folder_;  // Version 0.1 locks only this.
  Descriptor file_;
};

}  // namespace unoref
