#pragma once

#include <map>
#include <string>

#include "storage/users.h"
namespace unoref {

// A name, or an email address.
absl::Status CheckUserName(const std::string& name);

// All of a server's users, by what a person may type for one.
class UserIndex {
 public:
  static absl::StatusOr<UserIndex> Load(Transaction& t);

  void Add(const api::User& user);

  // By its name or its alias: as it is spelled, or else in any letter case.
  // Null if there is none.
  const api::User* Find(const std::string& name) const;
  absl::StatusOr<api::User> Get(const std::string& name) const;

 private:
  std::map<std::string, api::User> exact_;
  std::map<std::string, std::string> folded_;  // Keys of the other.
};

}  // namespace unoref
