// The calls that say who is in a contest.

#pragma once

#include "referee/service/server/users.h"
#include "storage/contests.h"
namespace unoref {

absl::StatusOr<api::EnrolResponse> Enrol(Database& database, const Users& users,
                                         const Caller& caller,
                                         const api::EnrolRequest& request);

absl::StatusOr<api::SetMemberResponse> SetMember(
    Database& database, const Caller& caller,
    const api::SetMemberRequest& request);

}  // namespace unoref
