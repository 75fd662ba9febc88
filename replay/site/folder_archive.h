#ifndef REPLAY_SITE_FOLDER_ARCHIVE_H_
#define REPLAY_SITE_FOLDER_ARCHIVE_H_

#include <memory>
#include <string>

#include "referee/log/disk_folder.h"
#include "replay/site/archive.h"

namespace unoref {

inline constexpr const char* kLocalId = "local";

// Follows a run folder, whether or not a referee is writing it. Matches open at
// once; the standings need the whole log, and each `Describe` reads some more.
absl::StatusOr<std::shared_ptr<Archive>> OpenFolderArchive(
    std::shared_ptr<const DiskFolder> folder, const std::string& title);

}  // namespace unoref

#endif  // REPLAY_SITE_FOLDER_ARCHIVE_H_
