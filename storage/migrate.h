#pragma once

#include "storage/database.h"

namespace unoref {

// Applies the files of storage/migrations that the database lacks, all or none,
// while other servers wait. A database from a newer unoref is refused.
absl::Status Migrate(Transaction& transaction);

}  // namespace unoref
