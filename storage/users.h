#pragma once

#include "storage/records.h"

namespace unoref::storage {

inline constexpr const char* kAdministrator = "admin";

// The name that everything in the database and in public knows the user by.
inline const std::string& PublicName(const api::User& user) {
  return user.has_alias() ? user.alias() : user.name();
}

// The contest of a team's account. For any other owner it is empty.
inline std::string ContestOf(const std::string& owner) {
  const size_t slash = owner.find('/');
  return slash == std::string::npos ? "" : owner.substr(0, slash);
}

// Until the transaction ends, another that adds users waits here.
absl::Status LockUsers(Transaction& t);

// False if the name has another token, or had this one revoked.
absl::StatusOr<bool> AddUser(Transaction& t, const api::User& user,
                             absl::string_view token_hash);
absl::Status RevokeUser(Transaction& t, const std::string& name);

absl::StatusOr<std::optional<api::User>> FindUser(Transaction& t,
                                                  absl::string_view token_hash);
// By their public names, and without teams' accounts.
absl::StatusOr<std::vector<api::User>> ListUsers(Transaction& t,
                                                 const std::string& after,
                                                 int limit);

struct Usage {
  int64_t stored_bytes;
  int64_t queued_matches;
  int64_t running_tournaments;
};

// Until the transaction ends, another for this user waits here.
absl::StatusOr<Usage> LockUsage(Transaction& t, const std::string& name);

// False if the user has made that many in the last hour.
absl::StatusOr<bool> CountUpload(Transaction& t, const std::string& name,
                                 int most);

}  // namespace unoref::storage
