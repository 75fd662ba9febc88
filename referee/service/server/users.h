// Who is calling, and what they may do.
#pragma once

#include <cstdint>
#include <string>

#include "referee/game/chance/hash.h"
#include "referee/service/server/access.h"
#include "storage/users.h"

namespace unoref {

struct Caller {
  bool administrator() const { return name == storage::kAdministrator; }
  absl::Status MustOwn(const std::string& owner, const std::string& what) const;

  std::string name;  // Empty for a call that needs no token.
  bool worker = false;
};

// For each user but the administrator.
struct Limits {
  // What is to be added must fit. The user stays locked for the transaction.
  absl::Status Check(Transaction& t, const Caller& caller, int64_t more_bytes,
                     int64_t more_matches) const;

  // Against the limit for an hour. A refused upload and an import count too.
  absl::Status CountUpload(Transaction& t, const Caller& caller) const;

  int uploads_an_hour = 60;
  int stored_mebibytes = 1024;
  int queued_matches = 100'000;
};

class Users {
 public:
  Users(Database& database, const std::string& administrator_token);

  // `authorization` is the header: "Bearer TOKEN".
  absl::StatusOr<Caller> Admit(absl::string_view authorization,
                               absl::string_view method) const;

  // Whose token it is, whatever the call.
  absl::StatusOr<Caller> Identify(absl::string_view authorization) const;

  absl::StatusOr<api::AddUsersResponse> Add(
      const api::AddUsersRequest& request) const;
  absl::StatusOr<api::RevokeUserResponse> Revoke(
      const api::RevokeUserRequest& request) const;
  absl::StatusOr<api::ListUsersResponse> List(
      const api::ListUsersRequest& request) const;

 private:
  Database& database_;
  const Hash administrator_hash_;
  const Hash key_;  // From which a repeated request makes the same tokens.
};

}  // namespace unoref
