#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "referee/service/protocol/messages.h"
#include "unoref/service/v1/contest.pb.h"
namespace unoref {

// Reads a roster as a spreadsheet or a course system saves it, and says on
// standard error what it passes over.
absl::StatusOr<api::EnrolRequest> ReadRosterFile(const std::string& path);

}  // namespace unoref
