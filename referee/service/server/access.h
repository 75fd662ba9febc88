// Who may make each call, whether it comes over gRPC or HTTP.

#pragma once

#include <cstdint>
#include <map>
#include <set>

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

// `method` is a call of any of the services. One that is not listed
// here is for the administrator alone.
inline Access AccessTo(absl::string_view method) {
  using enum Access;
  static const std::map<Access, std::set<absl::string_view>> kMethods = {
      {kAnybody,
       {"ListAgents", "ListVersions", "ListTournaments", "GetTournament",
        "WatchTournament", "ListMatches", "ListEvents", "GetLadder",
        "ExportTournament", "GetServer", "ListContests", "GetContest"}},
      {kAnyToken, {"DownloadAgent"}},
      {kUser,
       {"SubmitAgent", "ConnectAgent", "GetLogs", "CreateTournament",
        "CancelTournament", "ImportTournament", "GetSubmission",
        "ListSubmissions", "Delete", "ListEntries", "PickEntry",
        "StartPractice", "ExtendDeadline", "GetGrades"}},
      {kWorker, {"LeaseMatches", "ReportMatches"}}};
  for (const auto& [access, methods] : kMethods) {
    if (methods.contains(method)) return access;
  }
  return kAdministrator;
}

}  // namespace unoref
