// What a server tells its operator.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/status.h"
#include "replay/transcript/json.h"

namespace unoref {

// Writes one line of JSON to standard error.
void Log(const char* event, const Json& fields = Json::object());
// The same for an error, unless it is the last one again, within a minute.
void LogTrouble(const absl::Status& status);

// These may be called from any threads at once.
void CountCall(const std::string& method, const absl::Status& status);
void CountStored(int64_t matches, int64_t bytes);
void CountTasks(int running_tournaments, int waiting_submissions);
void SetGauges(bool database_up, int lent_agents);

// In Prometheus's text format.
std::string MetricsText();

}  // namespace unoref
