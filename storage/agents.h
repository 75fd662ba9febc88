#pragma once

#include "storage/records.h"

namespace unoref::storage {

struct Version {
  // NAME@VERSION
  std::string spec() const {
    return absl::StrCat(about.name(), "@", about.version());
  }

  api::Version about;
  std::string upload_hash;  // Empty for a lent agent.
};

struct NewVersion {
  std::string name;
  std::string owner;  // Of the name, if it is new.
  std::string request_id;
  absl::string_view upload_hash = {};
  absl::string_view upload = {};
  absl::string_view build_output = {};
};

absl::StatusOr<Version> AddVersion(Transaction& t, const NewVersion& version);

// Each of these is NotFound if there is none. Version 0 is the latest.
absl::StatusOr<Version> FindVersion(Transaction& t, const std::string& name,
                                    int version);
absl::StatusOr<Version> FindSubmission(Transaction& t, const std::string& name,
                                       const std::string& request_id);

// The latest version of each, by name.
absl::StatusOr<std::vector<Version>> ListAgents(Transaction& t,
                                                const std::string& after,
                                                int limit);
// The newest first.
absl::StatusOr<std::vector<Version>> ListVersions(Transaction& t,
                                                  const std::string& name,
                                                  int before, int limit);

absl::StatusOr<std::string> ReadUpload(Transaction& t, const Version& version);
absl::StatusOr<api::GetLogsResponse> ReadLogs(Transaction& t,
                                              const Version& version);
absl::Status SetRunOutput(Transaction& t, const std::string& name, int version,
                          const std::string& output);

}  // namespace unoref::storage
