#include "referee/service/server/users.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"
#include "referee/service/protocol/messages.h"
#include "replay/site/paging.h"
#include "storage/teams.h"

namespace unoref {
namespace {

constexpr int kMaxUsersAtOnce = 1000;
constexpr int kMaxRunningTournaments = 20;

// A token is random, so it needs no salt and no slow hash.
Hash HashToken(absl::string_view token) {
  return Hasher("token").Add(token).Finish();
}

absl::Status CheckAccess(const Caller& caller, Access access) {
  if (access == Access::kAdministrator) {
    return absl::PermissionDeniedError("only the administrator may do that");
  }
  if (access == Access::kWorker && !caller.worker) {
    return absl::PermissionDeniedError(
        "a user's token cannot lease matches; the administrator makes a "
        "worker's with: unoref user add NAME --worker");
  }
  if (access == Access::kUser && caller.worker) {
    return absl::PermissionDeniedError("a worker's token only plays matches");
  }
  return absl::OkStatus();
}

}  // namespace

bool Caller::IsStaffOf(const std::string& contest) const {
  return administrator() ||
         (teams.contains(contest) && teams.at(contest).empty());
}

absl::Status Caller::MustBeStaffOf(const std::string& contest) const {
  if (IsStaffOf(contest)) return absl::OkStatus();
  return absl::PermissionDeniedError(
      "only the organiser and the assistants of " + Quoted(contest) +
      " may do that");
}

absl::Status Caller::MustSee(const api::Tournament& about) const {
  if (MaySee(about)) return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(
      "tournament ", about.id(), " is hidden until the results of ",
      about.contest(), " are published"));
}

absl::Status Caller::MustOwn(const std::string& owner,
                             const std::string& what) const {
  const std::string contest = storage::ContestOf(owner);
  if (name == owner || IsStaffOf(contest) ||
      (teams.contains(contest) && teams.at(contest) == owner))
    return absl::OkStatus();
  return absl::PermissionDeniedError(absl::StrCat(
      what, " belongs to ", owner.empty() ? "a deleted user" : owner,
      ", not to ", name));
}

absl::Status Limits::Check(Transaction& t, const Caller& caller,
                           int64_t more_bytes, int64_t more_matches) const {
  if (caller.administrator()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const storage::Usage usage,
                   storage::LockUsage(t, caller.name));
  if (usage.stored_bytes + more_bytes > int64_t{stored_mebibytes} << 20) {
    return absl::ResourceExhaustedError(
        absl::StrCat("that would take ", caller.name, " past the limit of ",
                     WithCommas(stored_mebibytes),
                     " MiB of stored agents and logs; free some with unoref "
                     "delete, or ask the administrator to raise --max-stored"));
  }
  if (more_matches > 0 &&
      (usage.queued_matches + more_matches > queued_matches ||
       usage.running_tournaments >= kMaxRunningTournaments)) {
    return absl::ResourceExhaustedError(
        absl::StrCat("that would take ", caller.name, " past the limit of ",
                     WithCommas(queued_matches), " queued matches, in ",
                     kMaxRunningTournaments,
                     " tournaments; lower --matches, wait, or cancel one"));
  }
  return absl::OkStatus();
}

absl::Status Limits::CountUpload(Transaction& t, const Caller& caller) const {
  if (caller.administrator()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const bool allowed,
                   storage::CountUpload(t, caller.name, uploads_an_hour));
  if (allowed) return absl::OkStatus();
  return absl::ResourceExhaustedError(
      absl::StrCat("a user may upload ", Count(uploads_an_hour, "time"),
                   " an hour; try again later, and run `unoref check` on your "
                   "own machine first"));
}

Users::Users(Database& database, const std::string& administrator_token)
    : database_(database),
      administrator_hash_(HashToken(administrator_token)),
      key_(Hasher("token key").Add(administrator_token).Finish()) {}

absl::StatusOr<Caller> Users::Admit(absl::string_view authorization,
                                    absl::string_view method) const {
  const Access access = AccessTo(method);
  absl::StatusOr<Caller> identified = Identify(authorization);
  if (access == Access::kAnybody)
    return absl::IsUnauthenticated(identified.status()) ? Caller{} : identified;
  ASSIGN_OR_RETURN(Caller caller, std::move(identified));
  if (!caller.administrator()) RETURN_IF_ERROR(CheckAccess(caller, access));
  return caller;
}

absl::StatusOr<Caller> Users::Identify(absl::string_view authorization) const {
  if (!absl::StartsWithIgnoreCase(authorization, "Bearer ")) {
    return absl::UnauthenticatedError(
        "this needs a token from the server's administrator, in $UNOREF_TOKEN");
  }
  const Hash hash =
      HashToken(absl::StripAsciiWhitespace(authorization.substr(7)));
  if (hash == administrator_hash_) return Caller{storage::kAdministrator};
  return database_.Fetch([&](Transaction& t) -> absl::StatusOr<Caller> {
    ASSIGN_OR_RETURN(const auto user, storage::FindUser(t, Bytes(hash)));
    if (!user || user->revoked()) {
      return absl::UnauthenticatedError(
          absl::StrCat("the token is ", user ? "revoked" : "unknown",
                       "; ask the administrator for a new one"));
    }
    Caller caller = {storage::PublicName(*user), user->worker()};
    ASSIGN_OR_RETURN(caller.teams, storage::ListMemberships(t, caller.name));
    return caller;
  });
}

absl::StatusOr<api::User> Users::Provide(Transaction& t, UserIndex& index,
                                         const api::User& wanted,
                                         absl::string_view salt,
                                         bool renew) const {
  const api::User* known = index.Find(wanted.name());
  api::User user = known == nullptr ? wanted : *known;
  if (user.revoked() && !renew) return user;
  while (known == nullptr && absl::StrContains(user.name(), '@') &&
         (!user.has_alias() || index.Find(user.alias()) != nullptr))
    user.set_alias("user-" + RandomId().substr(0, 6));
  const std::string token = ToHex(Hasher("new token")
                                      .Add(key_)
                                      .AddNumber(salt.size())
                                      .Add(salt)
                                      .Add(storage::PublicName(user))
                                      .Finish());
  api::User changed = user;
  changed.set_worker(wanted.worker());
  changed.clear_revoked();
  ASSIGN_OR_RETURN(const bool added,
                   storage::AddUser(t, changed, Bytes(HashToken(token))));
  if (!added) return user;
  index.Add(changed);
  changed.set_token(token);
  return changed;
}

absl::StatusOr<api::AddUsersResponse> Users::Add(
    const api::AddUsersRequest& request) const {
  ASSIGN_OR_RETURN(const std::string id, RequestId(request.request_id()));
  if (request.names().empty() || request.names_size() > kMaxUsersAtOnce) {
    return BadInput("give 1 to ", WithCommas(kMaxUsersAtOnce),
                    " names, as in: unoref user add ada");
  }
  std::set<std::string> names;
  for (const std::string& name : request.names()) {
    RETURN_IF_ERROR(CheckUserName(name));
    if (!names.insert(Folded(name)).second)
      return BadInput(Quoted(name), " is given twice");
  }
  return database_.Fetch([&](Transaction& t)
                             -> absl::StatusOr<api::AddUsersResponse> {
    RETURN_IF_ERROR(storage::LockUsers(t));
    ASSIGN_OR_RETURN(UserIndex index, UserIndex::Load(t));
    api::AddUsersResponse response;
    for (const std::string& name : request.names()) {
      api::User user;
      user.set_name(name);
      user.set_worker(request.worker());
      ASSIGN_OR_RETURN(user, Provide(t, index, user, id, /*renew=*/true));
      if (!user.has_token()) {
        return absl::AlreadyExistsError(absl::StrCat(
            "there is a user ", Quoted(user.name()),
            " already, so none was added; for a new token, revoke it first"));
      }
      *response.add_users() = std::move(user);
    }
    return response;
  });
}

absl::StatusOr<api::RevokeUserResponse> Users::Revoke(
    const api::RevokeUserRequest& request) const {
  std::vector<std::string> names(request.names().begin(),
                                 request.names().end());
  if (names.empty() || !request.name().empty()) names.push_back(request.name());
  RETURN_IF_ERROR(database_.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(const UserIndex index, UserIndex::Load(t));
    for (const std::string& name : names) {
      ASSIGN_OR_RETURN(const api::User user,
                       names.size() == 1
                           ? index.Get(name)
                           : At("none was revoked", index.Get(name)));
      if (user.name() == storage::kAdministrator) {
        return BadInput(
            "to change the administrator's token, delete its file and start "
            "the server again");
      }
      RETURN_IF_ERROR(storage::RevokeUser(t, storage::PublicName(user)));
    }
    return absl::OkStatus();
  }));
  return api::RevokeUserResponse();
}

absl::StatusOr<api::ListUsersResponse> Users::List(
    const api::ListUsersRequest& request) const {
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(
      const auto users,
      database_.Fetch(storage::ListUsers, request.page_token(), size));
  api::ListUsersResponse response;
  response.mutable_users()->Add(users.begin(), users.end());
  if (std::ssize(users) == size)
    response.set_next_page_token(storage::PublicName(users.back()));
  return response;
}

}  // namespace unoref
