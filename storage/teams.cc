#include "storage/teams.h"

#include "storage/users.h"

namespace unoref::storage {

namespace {

Team ReadTeam(const Row& row) {
  return {row.Text(0),           row.Text(1), row.Text(2), row.Int(3),
          ReadInts(row.Text(4)), row.Text(5), row.Text(6), row.Int(7),
          row.Text(8),           row.Text(9), row.Int(10), row.Int(11),
          row.Bool(12)};
}

Member ReadMember(const Row& row) {
  Member member = {row.Text(0), row.Text(1), {}};
  member.about.set_user(row.Text(2));
  member.about.set_name(row.Text(3));
  member.about.set_email(row.Text(4));
  member.about.set_team(row.Text(5));
  return member;
}

}  // namespace

absl::Status AddTeam(Transaction& t, const Team& team) {
  return t.Run(R"sql(
      WITH account AS (INSERT INTO users (name) VALUES ($1)),
      agent AS (
        INSERT INTO agents (name, owner, latest, numbered) VALUES ($4, $1, 0, 0)
        ON CONFLICT (name) DO UPDATE SET owner = $1)
      INSERT INTO teams (account, contest, name, agent) VALUES ($1, $2, $3, $4))sql",
               {team.account, ContestOf(team.account), team.name, team.agent});
}

absl::Status UpdateTeam(Transaction& t, const Team& team) {
  return t.Run(
      "UPDATE teams SET picked = $2, played = $3, extended = $4, disqualified "
      "= $5 WHERE account = $1",
      {team.account, team.picked, ArrayOf(team.played), team.extended,
       team.disqualified});
}

absl::Status Unfreeze(Transaction& t, const std::string& agent, int version) {
  return t.Run(
      "UPDATE teams SET played = array_remove(played, $2) WHERE agent = $1",
      {agent, version});
}

absl::StatusOr<std::vector<Team>> ListTeams(Transaction& t,
                                            const std::string& contest,
                                            const std::string& account) {
  const std::string sql =
      absl::StrCat(R"sql(
      SELECT account, name, agent, picked, array_to_string(played, ' '), extended, disqualified,
             coalesce(version, 0), )sql",
                   TimeText("handed_in"), ", ", TimeText("frozen_in"),
                   R"sql(, unjudged, refused, set_aside
      FROM entries, LATERAL (
        SELECT max(created) FILTER (WHERE s.version = played[cardinality(played)]) AS frozen_in,
               count(*) FILTER (WHERE state = 1) AS unjudged,
               count(*) FILTER (WHERE state > 3) AS refused,
               max(id) FILTER (WHERE state = 5) = max(id) AS set_aside
        FROM submissions s WHERE owner = account) uploads
      WHERE contest = $1 AND $2 IN (account, '') ORDER BY name COLLATE "C")sql");
  ASSIGN_OR_RETURN(std::vector<Team> teams,
                   ReadEach(t.Query(sql, {contest, account}), ReadTeam));
  ASSIGN_OR_RETURN(std::vector<Member> members,
                   ListMembers(t, contest, account));
  std::map<std::string, std::vector<Member>> by_account;
  for (Member& member : members)
    by_account[member.account].push_back(std::move(member));
  for (Team& team : teams) team.members = std::move(by_account[team.account]);
  return teams;
}

absl::Status SetMember(Transaction& t, const std::string& contest,
                       const Member& member) {
  return t.Run(R"sql(
      INSERT INTO members VALUES ($1, $2, nullif($3, ''), $4, $5)
      ON CONFLICT (member, contest) DO UPDATE
      SET team = excluded.team, real_name = $4, email = $5)sql",
               {member.public_name, contest, member.account,
                member.about.name(), member.about.email()});
}

absl::Status RemoveMember(Transaction& t, const std::string& contest,
                          const std::string& public_name) {
  return t.Run("DELETE FROM members WHERE member = $1 AND contest = $2",
               {public_name, contest});
}

absl::StatusOr<std::vector<Member>> ListMembers(Transaction& t,
                                                const std::string& contest,
                                                const std::string& account) {
  return ReadEach(t.Query(R"sql(
      SELECT member, team, coalesce(u.email, member), real_name, m.email, teams.name
      FROM members m JOIN users u ON u.name = member LEFT JOIN teams ON account = team
      WHERE m.contest = $1 AND $2 IN (team, '') ORDER BY 3)sql",
                          {contest, account}),
                  ReadMember);
}

absl::StatusOr<std::map<std::string, std::string>> ListMemberships(
    Transaction& t, const std::string& public_name) {
  ASSIGN_OR_RETURN(
      const Rows rows,
      t.Query("SELECT contest, team FROM members WHERE member = $1",
              {public_name}));
  std::map<std::string, std::string> accounts;
  for (const Row& row : rows) accounts[row.Text(0)] = row.Text(1);
  return accounts;
}

}  // namespace unoref::storage
