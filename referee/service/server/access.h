// Who may make each call, whether it comes over gRPC or HTTP.

#pragma once

#include <cstdint>
#include <map>

#include "absl/strings/string_view.h"
namespace unoref {

// The administrator may make every call.
enum class Access : uint8_t {
  kAnybody,
  kAnyToken,
  kUser,
  kWorker,
  kAdministrator
};

// `method` is a name from service.proto or worker.proto. One that is not listed
// here is for the administrator alone.
inline Access AccessTo(absl::string_view method) {
  using enum Access;
  static const std::map<absl::string_view, Access> kMethods = {
      {"ListAgents", kAnybody},
      {"ListVersions", kAnybody},
      {"ListTournaments", kAnybody},
      {"GetTournament", kAnybody},
      {"WatchTournament", kAnybody},
      {"ListMatches", kAnybody},
      {"ListEvents", kAnybody},
      {"GetLadder", kAnybody},
      {"ExportTournament", kAnybody},
      {"DownloadAgent", kAnyToken},
      {"SubmitAgent", kUser},
      {"ConnectAgent", kUser},
      {"GetLogs", kUser},
      {"CreateTournament", kUser},
      {"CancelTournament", kUser},
      {"ImportTournament", kUser},
      {"LeaseMatches", kWorker},
      {"ReportMatches", kWorker},
  };
  const auto found = kMethods.find(method);
  return found == kMethods.end() ? kAdministrator : found->second;
}

}  // namespace unoref
