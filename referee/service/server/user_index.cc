#include "referee/service/server/user_index.h"

#include <limits>

#include "absl/strings/str_split.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"

namespace unoref {

absl::Status CheckUserName(const std::string& name) {
  const std::vector<std::string> parts = absl::StrSplit(name, '@');
  if (parts.size() == 1) return CheckName(name, "a user");
  RETURN_IF_ERROR(CheckLine(name, 254));
  if (parts.size() == 2 && !parts[0].empty() && !parts[1].empty() &&
      name.find_first_of(" ,;:<>\"") == std::string::npos)
    return absl::OkStatus();
  return BadInput(Quoted(name), " is not one email address");
}

absl::StatusOr<UserIndex> UserIndex::Load(Transaction& t) {
  ASSIGN_OR_RETURN(const auto users,
                   storage::ListUsers(t, "", std::numeric_limits<int>::max()));
  UserIndex index;
  for (const api::User& user : users) index.Add(user);
  return index;
}

void UserIndex::Add(const api::User& user) {
  for (const std::string& name : {user.name(), storage::PublicName(user)}) {
    exact_[name] = user;
    folded_.emplace(Folded(name), name);
  }
}

const api::User* UserIndex::Find(const std::string& name) const {
  if (exact_.contains(name)) return &exact_.at(name);
  const auto found = folded_.find(Folded(name));
  return found == folded_.end() ? nullptr : &exact_.at(found->second);
}

absl::StatusOr<api::User> UserIndex::Get(const std::string& name) const {
  if (const api::User* user = Find(name)) return *user;
  return absl::NotFoundError("there is no user " + Quoted(name) +
                             "; see unoref user list");
}

}  // namespace unoref
