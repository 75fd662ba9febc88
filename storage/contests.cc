#include "storage/contests.h"

#include "referee/platform/text/display.h"
#include "storage/tournaments.h"

namespace unoref::storage {

namespace {

absl::StatusOr<std::vector<Contest>> SelectContests(Transaction& t,
                                                    const std::string& name) {
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      SELECT settings, secret, frozen, published,
             (SELECT coalesce(max(id), 0) FROM acts WHERE contest = name),
             (extract(epoch FROM clock()) * 1e6)::bigint
      FROM contests WHERE $1 IN (name, '') ORDER BY created DESC)sql",
                                            {name}));
  std::vector<Contest> contests;
  for (const Row& row : rows) {
    Contest contest = {
        {},          row.Text(1),   row.Bool(2),
        row.Bool(3), row.Number(4), absl::FromUnixMicros(row.Number(5)),
        {}};
    if (!contest.settings.ParseFromString(row.Text(0)))
      return absl::DataLossError("the settings of a contest are damaged");
    if (contest.frozen) {
      ASSIGN_OR_RETURN(contest.finals, ListFinals(t, contest.name()));
    }
    contests.push_back(std::move(contest));
  }
  return contests;
}

api::Act ReadAct(const Row& row) {
  api::Act act;
  act.set_time(row.Text(0));
  act.set_by(row.Text(1));
  act.set_text(row.Text(2));
  return act;
}

}  // namespace

absl::Status AddContest(Transaction& t, const Contest& contest) {
  return t.Run(
      "INSERT INTO contests (name, baselines, settings, secret) VALUES ($1, "
      "$2, $3, $4)",
      {contest.name(), ArrayOf(contest.settings.baselines()),
       Blob{contest.settings.SerializeAsString()}, Blob{contest.secret}});
}

absl::Status UpdateContest(Transaction& t, const Contest& contest) {
  return t.Run(R"sql(
      WITH shown AS (
        UPDATE tournaments SET hidden = false WHERE contest = $1 AND origin > 3 AND $4)
      UPDATE contests SET baselines = $2, frozen = $3, published = $4, settings = $5
      WHERE name = $1)sql",
               {contest.name(), ArrayOf(contest.settings.baselines()),
                contest.frozen ? 1 : 0, contest.published ? 1 : 0,
                Blob{contest.settings.SerializeAsString()}});
}

absl::StatusOr<Contest> FindContest(Transaction& t, const std::string& name) {
  ASSIGN_OR_RETURN(std::vector<Contest> found, SelectContests(t, name));
  if (!found.empty() && found[0].name() == name) return std::move(found[0]);
  return absl::NotFoundError("there is no contest " + Quoted(name) +
                             "; see unoref contest list");
}

absl::StatusOr<Contest> LockContest(Transaction& t, const std::string& name) {
  RETURN_IF_ERROR(
      t.Run("SELECT FROM contests WHERE name = $1 FOR NO KEY UPDATE", {name}));
  return FindContest(t, name);
}

absl::StatusOr<Contest> ShareContest(Transaction& t, const std::string& name) {
  RETURN_IF_ERROR(
      t.Run("SELECT FROM contests WHERE name = $1 FOR SHARE", {name}));
  return FindContest(t, name);
}

absl::StatusOr<std::vector<Contest>> ListContests(Transaction& t) {
  return SelectContests(t, "");
}

absl::Status AddAct(Transaction& t, const std::string& contest,
                    const std::string& actor, const std::string& text) {
  return t.Run("INSERT INTO acts (contest, actor, text) VALUES ($1, $2, $3)",
               {contest, actor, text});
}

absl::StatusOr<std::vector<api::Act>> ListActs(Transaction& t,
                                               const std::string& contest) {
  return ReadEach(
      t.Query("SELECT " + TimeText("at") +
                  ", actor, text FROM acts WHERE contest = $1 ORDER BY id",
              {contest}),
      ReadAct);
}

}  // namespace unoref::storage
