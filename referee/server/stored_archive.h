#ifndef REFEREE_SERVER_STORED_ARCHIVE_H_
#define REFEREE_SERVER_STORED_ARCHIVE_H_

#include <memory>
#include <string>

#include "referee/server/scheduler.h"
#include "replay/site/archive.h"

namespace unoref {

// A tournament in the database, which holds only deals that are over.
absl::StatusOr<std::shared_ptr<Archive>> OpenStoredArchive(
    Database& database, Scheduler& scheduler, const std::string& id);

}  // namespace unoref

#endif  // REFEREE_SERVER_STORED_ARCHIVE_H_
