// A contest's teams, their members and their entries.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/records.h"
#include "unoref/service/v1/contest.pb.h"
namespace unoref::storage {

struct Member {
  std::string public_name;
  std::string account;  // Of its team. It is empty for an assistant.
  api::Member about;
};

struct Team {
  // NAME@VERSION, or empty for version 0.
  std::string Spec(int number) const {
    return number == 0 ? "" : absl::StrCat(agent, "@", number);
  }

  // The version that counts in the final, or 0.
  int frozen() const { return played.empty() ? 0 : played.back(); }

  std::string account;
  std::string name;
  std::string agent;
  // The table's comments explain these.
  int picked = 0;
  std::vector<int> played = {};
  std::string extended = {};
  std::string disqualified = {};

  // These follow from its submissions.
  int version = 0;  // That counts.
  std::string handed_in = {};
  std::string frozen_handed_in = {};
  int unjudged = 0;
  int refused = 0;
  bool set_aside = false;  // Its last upload was.

  std::vector<Member> members = {};
};

// With its account, and its agent's name, which must be free.
absl::Status AddTeam(Transaction& t, const Team& team);
// Stores the four fields that can change.
absl::Status UpdateTeam(Transaction& t, const Team& team);

// Takes a version out of Team::played.
absl::Status Unfreeze(Transaction& t, const std::string& agent, int version);

// By name. With an `account`, only that one.
absl::StatusOr<std::vector<Team>> ListTeams(Transaction& t,
                                            const std::string& contest,
                                            const std::string& account);

// Adds or replaces it.
absl::Status SetMember(Transaction& t, const std::string& contest,
                       const Member& member);
absl::Status RemoveMember(Transaction& t, const std::string& contest,
                          const std::string& public_name);
// Assistants too. With an `account`, only that team's.
absl::StatusOr<std::vector<Member>> ListMembers(Transaction& t,
                                                const std::string& contest,
                                                const std::string& account);

// By contest, a user's Member::account.
absl::StatusOr<std::map<std::string, std::string>> ListMemberships(
    Transaction& t, const std::string& public_name);

}  // namespace unoref::storage
