// What agents printed, for each tournament.

#pragma once

#include <string>

#include "storage/agents.h"
namespace unoref::storage {

// Replaces what the version printed in that tournament. An agent keeps its
// output of the last 10 tournaments of the ladder, 10 of rivals, 25 of its
// owner and 25 of the administrator, and of every final.
absl::Status SetOutput(Transaction& t, const std::string& name, int version,
                       const std::string& tournament, absl::string_view output);

// With no `tournament`, the latest that has any.
absl::StatusOr<api::GetLogsResponse> ReadLogs(Transaction& t,
                                              const Version& version,
                                              const std::string& tournament,
                                              bool hidden_too);

}  // namespace unoref::storage
