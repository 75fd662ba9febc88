#pragma once

#include <memory>
#include <string>

#include "referee/play/log/disk_folder.h"
#include "replay/site/tournament_reader.h"

namespace unoref {

inline constexpr const char* kLocalId = "local";

// Follows a run folder, whether or not a referee is writing it. Matches open at
// once; the standings need the whole log, and each `Describe` reads some more.
// `title` is for a run that was given none.
absl::StatusOr<std::shared_ptr<TournamentReader>> OpenFolderReader(
    std::shared_ptr<const DiskFolder> folder, const std::string& title);

}  // namespace unoref
