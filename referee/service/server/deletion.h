#pragma once

#include "referee/service/server/users.h"
namespace unoref {

// Answers the Delete call. It deletes all or nothing.
absl::StatusOr<api::DeleteResponse> Delete(Database& database,
                                           const Caller& caller,
                                           const api::DeleteRequest& request);

// Deletes some of what has expired. Call it every few seconds.
absl::Status DeleteExpired(Database& database, int ladder_days);

}  // namespace unoref
