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
  std::string runtime;
  int mebibytes;

  std::string server;  // That a lent one is connected to, if any.
};

struct NewVersion {
  std::string name;
  std::string owner;            // Of the name, if it has none.
  std::string submission = {};  // Whose upload it takes, unless it is lent.
  std::string runtime = {};
  int mebibytes = 0;
  absl::string_view build_output = {};
};

absl::StatusOr<Version> AddVersion(Transaction& t, const NewVersion& version);

// Who has the name, or is waiting to have it. It is empty if nobody is. Until
// the transaction ends, another waits here for the same name.
absl::StatusOr<std::string> LockName(Transaction& t, const std::string& name);

// NotFound if there is none. Version 0 is the latest.
absl::StatusOr<Version> FindVersion(Transaction& t, const std::string& name,
                                    int version);

// Those of these, each NAME@VERSION, that exist.
absl::StatusOr<std::vector<Version>> FindVersions(
    Transaction& t, const std::vector<std::string>& specs);

// The latest version of each, by name.
absl::StatusOr<std::vector<Version>> ListAgents(Transaction& t,
                                                const std::string& after,
                                                int limit);
// Each agent's latest version that has files, or with none its latest. They
// come by name, without contests' entries.
absl::StatusOr<std::vector<Version>> ListSubmitted(Transaction& t);
// The newest first.
absl::StatusOr<std::vector<Version>> ListVersions(Transaction& t,
                                                  const std::string& name,
                                                  int before, int limit);

absl::StatusOr<std::string> ReadUpload(Transaction& t, const Version& version);

// For an hour.
absl::Status SetAside(Transaction& t, const std::string& name, int version,
                      const std::string& cause);

// Says that a lent agent is connected to this server, for ten seconds. False if
// another has it.
absl::StatusOr<bool> RenewConnection(Transaction& t, const std::string& spec,
                                     const std::string& server);
absl::Status EndConnection(Transaction& t, const std::string& spec,
                           const std::string& server);

// Workers say every few seconds what they have. "" stands for a sandbox.
absl::Status OfferRuntime(Transaction& t, const std::string& name);
// In order, those that were offered in the last half minute.
absl::StatusOr<std::vector<std::string>> ListRuntimes(Transaction& t);

}  // namespace unoref::storage
