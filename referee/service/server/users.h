// Who is calling, and what they may do.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "referee/game/chance/hash.h"
#include "referee/service/server/access.h"
#include "referee/service/server/user_index.h"
#include "storage/users.h"

namespace unoref {

struct Caller {
  bool administrator() const { return name == storage::kAdministrator; }
  // Whether it is the contest's organiser or one of its assistants.
  bool IsStaffOf(const std::string& contest) const;
  bool MaySee(const api::Tournament& about) const {
    return !about.hidden() || IsStaffOf(about.contest());
  }

  absl::Status MustOwn(const std::string& owner, const std::string& what) const;
  absl::Status MustBeStaffOf(const std::string& contest) const;
  absl::Status MustSee(const api::Tournament& about) const;

  std::string name;  // Its public one. It is empty without a valid token.
  bool worker = false;
  // By contest: its team's account, or "" for an assistant.
  std::map<std::string, std::string> teams = {};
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

  absl::StatusOr<api::AddUsersResponse> Add(
      const api::AddUsersRequest& request) const;
  absl::StatusOr<api::RevokeUserResponse> Revoke(
      const api::RevokeUserRequest& request) const;
  absl::StatusOr<api::ListUsersResponse> List(
      const api::ListUsersRequest& request) const;

  // Makes the user if it is new, with a token that follows from `salt`. One
  // that exists has a token in the answer only if that is its own. With
  // `renew`, a revoked one gets it too. The users must be locked.
  absl::StatusOr<api::User> Provide(Transaction& t, UserIndex& index,
                                    const api::User& wanted,
                                    absl::string_view salt, bool renew) const;

 private:
  absl::StatusOr<Caller> Identify(absl::string_view authorization) const;

  Database& database_;
  const Hash administrator_hash_;
  const Hash key_;  // From which a repeated request makes the same tokens.
};

}  // namespace unoref
