#include "referee/service/server/contest_roster.h"

#include "absl/strings/str_replace.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/text/unicode.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"
#include "referee/service/server/contest_teams.h"
#include "storage/agents.h"
#include "storage/teams.h"

namespace unoref {

namespace {

constexpr int kMaxRosterRows = 5000;
// It leaves room in the final for the baselines.
constexpr int kMaxTeams = kMaxAgents - 20;

absl::Status CheckTeamName(const std::string& name) {
  RETURN_IF_ERROR(At("the team", CheckLine(name, 100)));
  if (name.empty()) return BadInput("the team's name is empty");
  for (const absl::string_view word : absl::StrSplit(name, ' ')) {
    if (word.find('.', word.find('@', 1)) == std::string::npos) continue;
    return BadInput(
        "a team's name is public, so it cannot hold an address, as ",
        Quoted(name), " does; leave it empty for a team of one");
  }
  return absl::OkStatus();
}

absl::Status CheckMayJoin(const api::User& user) {
  if (user.name() != storage::kAdministrator && !user.worker())
    return absl::OkStatus();
  return BadInput(Quoted(user.name()), " is ",
                  user.worker() ? "a worker" : "the administrator",
                  ", and cannot join a contest");
}

// A contest's teams and members, while one transaction changes them.
class Roster {
 public:
  static absl::StatusOr<Roster> Lock(Transaction& t, const std::string& name) {
    Roster roster(t);
    ASSIGN_OR_RETURN(roster.contest, storage::LockContest(t, name));
    RETURN_IF_ERROR(storage::LockUsers(t));
    ASSIGN_OR_RETURN(roster.users, UserIndex::Load(t));
    ASSIGN_OR_RETURN(const auto teams, storage::ListTeams(t, name, ""));
    for (const storage::Team& team : teams)
      roster.teams[Folded(team.name)] = team;
    ASSIGN_OR_RETURN(const auto members, storage::ListMembers(t, name, ""));
    for (const storage::Member& member : members) roster.Remember(member);
    return roster;
  }

  // It makes the team if that is new.
  absl::Status Join(const std::string& team, storage::Member& member) {
    RETURN_IF_ERROR(CheckTeamName(team));
    const std::string key = Folded(team);
    if (!teams.contains(key)) {
      ASSIGN_OR_RETURN(teams[key], AddTeam(team));
    }
    member.account = teams[key].account;
    member.about.set_team(teams[key].name);
    return absl::OkStatus();
  }

  absl::Status Store(const storage::Member& member) {
    Remember(member);
    return storage::SetMember(t_, contest.name(), member);
  }

  storage::Contest contest;
  UserIndex users;
  std::map<std::string, storage::Team> teams;      // By folded name.
  std::map<std::string, storage::Member> members;  // By public name.
  std::map<std::string, std::string> by_email;     // Folded, to Member::user.

 private:
  explicit Roster(Transaction& t) : t_(t) {}

  void Remember(const storage::Member& member) {
    members[member.public_name] = member;
    if (!member.about.email().empty())
      by_email[Folded(member.about.email())] = member.about.user();
  }

  // Its agent is CONTEST.TEAM, as far as a name has room.
  absl::StatusOr<storage::Team> AddTeam(const std::string& name) const {
    if (teams.size() >= kMaxTeams)
      return BadInput("a contest has at most ", kMaxTeams, " teams");
    const std::string prefix =
        absl::StrReplaceAll(ToAgentName(contest.name(), 10), {{".", "-"}}) +
        ".";
    for (int number = 1;; ++number) {
      const std::string stem =
          number == 1 ? ToAgentName(name, 21)
                      : absl::StrCat(ToAgentName(name, 16), "-", number);
      ASSIGN_OR_RETURN(const std::string owner,
                       storage::LockName(t_, prefix + stem));
      if (!owner.empty()) continue;
      storage::Team team = {contest.name() + "/" + stem, name, prefix + stem};
      RETURN_IF_ERROR(storage::AddTeam(t_, team));
      return team;
    }
  }

  Transaction& t_;
};

// Takes in the rows of one request.
class Enrolment {
 public:
  Enrolment(Transaction& t, Roster& roster, const Users& users,
            api::EnrolResponse& response)
      : t_(t), roster_(roster), users_(users), response_(response) {}

  absl::Status Add(const api::EnrolRequest::Row& row) {
    const api::Member& given = row.member();
    ASSIGN_OR_RETURN(const api::User user, Identify(given));
    const std::string& name = storage::PublicName(user);
    if (const auto [earlier, first] = rows_.emplace(name, &row); !first) {
      const api::Member& same = earlier->second->member();
      if (Folded(same.team()) != Folded(given.team()) ||
          Folded(same.name()) != Folded(given.name())) {
        return BadInput(Quoted(user.name()), " is also in ",
                        earlier->second->place(),
                        ", with another team or name");
      }
      response_.add_notices(
          absl::StrCat(row.place(), ": ", user.name(),
                       " is there twice, and is enrolled once"));
      return absl::OkStatus();
    }

    const bool is_new = !roster_.members.contains(name);
    storage::Member member =
        is_new ? storage::Member{name, "", {}} : roster_.members[name];
    member.about.set_user(user.name());
    if (!given.name().empty()) member.about.set_name(given.name());
    if (user.has_alias()) member.about.set_email(user.name());
    if (!given.email().empty()) member.about.set_email(given.email());
    if (is_new) {
      RETURN_IF_ERROR(Place(given.team(), member));
      response_.set_added(response_.added() + 1);
    } else if (member.account.empty()) {
      return BadInput(Quoted(user.name()),
                      " is an assistant, and cannot be in a team too");
    } else if (!given.team().empty() &&
               Folded(given.team()) != Folded(member.about.team())) {
      response_.add_notices(absl::StrCat(
          row.place(), ": ", user.name(), " stays in the team ",
          member.about.team(), "; to change that, use unoref contest move"));
    }
    api::EnrolResponse::Enrolled& enrolled = *response_.add_enrolled();
    *enrolled.mutable_member() = member.about;
    enrolled.set_token(user.token());
    return roster_.Store(member);
  }

 private:
  absl::StatusOr<api::User> Identify(const api::Member& given) {
    RETURN_IF_ERROR(At("the name", CheckLine(given.name(), 200)));
    const std::string& email = given.email();
    if (!email.empty() &&
        (!absl::StrContains(email, '@') || !CheckUserName(email).ok()))
      return BadInput(Quoted(email), " is not one email address");
    const auto holder = roster_.by_email.find(Folded(email));
    const bool held = holder != roster_.by_email.end();
    api::User wanted;
    wanted.set_name(!given.user().empty() ? given.user()
                    : held                ? holder->second
                                          : email);
    if (wanted.name().empty()) return BadInput("it has no user and no email");
    RETURN_IF_ERROR(CheckUserName(wanted.name()));
    // So that a repeat gives the same tokens.
    const std::string salt = "the contest " + roster_.contest.secret;
    ASSIGN_OR_RETURN(api::User user, users_.Provide(t_, roster_.users, wanted,
                                                    salt, /*renew=*/false));
    RETURN_IF_ERROR(CheckMayJoin(user));
    if (!held || holder->second == user.name()) return user;
    return BadInput(Quoted(email), " is already the address of ",
                    Quoted(holder->second));
  }

  // A team of one has its member's name, and nobody may join it by accident.
  absl::Status Place(const std::string& team, storage::Member& member) {
    const std::string key = Folded(team.empty() ? member.public_name : team);
    const auto found = roster_.teams.find(key);
    const auto others = found == roster_.teams.end()
                            ? std::vector<storage::Member>()
                            : found->second.members;
    if (team.empty()
            ? !others.empty()
            : others.size() == 1 && Folded(others[0].public_name) == key &&
                  !named_.contains(key)) {
      return BadInput(Quoted(key),
                      " names both a team and a user who has no team; to put "
                      "them together, use unoref contest move");
    }
    if (!team.empty()) named_.insert(key);
    RETURN_IF_ERROR(
        roster_.Join(team.empty() ? member.public_name : team, member));
    roster_.teams[key].members.push_back(member);
    return absl::OkStatus();
  }

  Transaction& t_;
  Roster& roster_;
  const Users& users_;
  api::EnrolResponse& response_;
  std::map<std::string, const api::EnrolRequest::Row*>
      rows_;                     // By public name.
  std::set<std::string> named_;  // The teams that rows have given, folded.
};

}  // namespace

absl::StatusOr<api::EnrolResponse> Enrol(Database& database, const Users& users,
                                         const Caller& caller,
                                         const api::EnrolRequest& request) {
  if (request.rows().empty() || request.rows_size() > kMaxRosterRows)
    return BadInput("a roster has 1 to ", WithCommas(kMaxRosterRows),
                    " members, not ", WithCommas(request.rows_size()));
  api::EnrolResponse response;
  RETURN_IF_ERROR(database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(Roster roster, Roster::Lock(t, request.contest()));
    Enrolment enrolment(t, roster, users, response);
    for (const api::EnrolRequest::Row& row : request.rows())
      RETURN_IF_ERROR(At(row.place(), enrolment.Add(row)));
    if (response.added() == 0) return absl::OkStatus();
    return storage::AddAct(
        t, request.contest(), caller.name,
        absl::StrCat("The roster gains ", Count(response.added(), "member"),
                     "."));
  }));
  return response;
}

absl::StatusOr<api::SetMemberResponse> SetMember(
    Database& database, const Caller& caller,
    const api::SetMemberRequest& request) {
  api::SetMemberResponse response;
  RETURN_IF_ERROR(database.Transact([&](Transaction& t) -> absl::Status {
    ASSIGN_OR_RETURN(Roster roster, Roster::Lock(t, request.contest()));
    const auto holder = roster.by_email.find(Folded(request.user()));
    ASSIGN_OR_RETURN(
        const api::User user,
        roster.users.Get(holder == roster.by_email.end() ? request.user()
                                                         : holder->second));
    RETURN_IF_ERROR(CheckMayJoin(user));
    const std::string& name = storage::PublicName(user);
    const bool was_in = roster.members.contains(name);
    const storage::Member before =
        was_in ? roster.members[name] : storage::Member{name, "", {}};
    storage::Member member = before;
    if (user.has_alias()) member.about.set_email(user.name());
    if (request.has_team()) {
      const absl::StatusOr<storage::Team> team =
          FindTeam(t, request.contest(), request.team());
      if (!absl::IsNotFound(team.status())) RETURN_IF_ERROR(team.status());
      RETURN_IF_ERROR(
          roster.Join(team.ok() ? team->name : request.team(), member));
      response.set_act(absl::StrCat(
          name, team.ok() ? " joins the team " : " makes the new team ",
          member.about.team(),
          before.account.empty() || before.account == member.account
              ? ""
              : ", and leaves " + before.about.team(),
          "."));
    } else if (request.assistant()) {
      if (!before.account.empty())
        return BadInput(Quoted(user.name()), " is in the team ",
                        before.about.team(), "; first use unoref contest drop");
      response.set_act(name + " becomes an assistant.");
    } else {
      response.set_act(name + " leaves the contest.");
    }
    const bool stays = request.has_team() || request.assistant();
    if (stays == was_in && member.account == before.account)
      return absl::OkStatus();
    RETURN_IF_ERROR(stays ? roster.Store(member)
                          : storage::RemoveMember(t, request.contest(), name));
    return storage::AddAct(t, request.contest(), caller.name, response.act());
  }));
  return response;
}

}  // namespace unoref
