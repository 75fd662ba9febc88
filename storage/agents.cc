#include "storage/agents.h"

#include "referee/platform/text/display.h"

namespace unoref::storage {
namespace {

std::string SelectVersions(absl::string_view rest) {
  return absl::StrCat("SELECT name, version, owner, ", TimeText("created"),
                      R"sql(,
        upload_hash, runtime, mebibytes,
        (SELECT server FROM connections c
         WHERE upload_hash = '' AND c.agent = (name || '@' || version) COLLATE "default"
           AND renewed > clock() - interval '10 seconds'),
        CASE WHEN set_aside_until > clock() THEN set_aside END
      FROM versions JOIN agents ON name = agent WHERE )sql",
                      rest);
}

Version ReadVersion(const Row& row) {
  Version version = {{}, row.Text(4), row.Text(5), row.Int(6), row.Text(7)};
  version.about.set_set_aside(row.Text(8));
  version.about.set_name(row.Text(0));
  version.about.set_version(row.Number(1));
  version.about.set_owner(row.Text(2));
  version.about.set_created(row.Text(3));
  version.about.set_lent(version.upload_hash.empty());
  return version;
}

}  // namespace

absl::StatusOr<Version> AddVersion(Transaction& t, const NewVersion& version) {
  RETURN_IF_ERROR(
      t.Run(R"sql(
      WITH agent AS (
        INSERT INTO agents (name, owner, latest, numbered) VALUES ($1, $2, 1, 1)
        ON CONFLICT (name) DO UPDATE SET owner = coalesce(agents.owner, $2),
          latest = agents.numbered + 1, numbered = agents.numbered + 1
        RETURNING latest)
      INSERT INTO versions (agent, version, upload_hash, upload, runtime, mebibytes, build_output)
      SELECT $1, latest, coalesce(upload_hash, ''), coalesce(upload, ''), $4, $5, $6
      FROM agent LEFT JOIN submissions ON id = $3)sql",
            {version.name, version.owner, IdNumber(version.submission),
             version.runtime, version.mebibytes, Blob{version.build_output}}));
  return FindVersion(t, version.name, 0);
}

absl::StatusOr<std::string> LockName(Transaction& t, const std::string& name) {
  RETURN_IF_ERROR(t.Run(
      "SELECT pg_advisory_xact_lock(hashtext('unoref name ' || $1))", {name}));
  ASSIGN_OR_RETURN(const Rows rows, t.Query(R"sql(
      SELECT coalesce((SELECT owner FROM agents WHERE name = $1),
                      (SELECT owner FROM submissions WHERE name = $1 AND state = 1
                       ORDER BY id LIMIT 1)))sql",
                                            {name}));
  return rows[0].Text(0);
}

absl::StatusOr<Version> FindVersion(Transaction& t, const std::string& name,
                                    int version) {
  ASSIGN_OR_RETURN(
      const Row row,
      OnlyRow(
          t.Query(
              SelectVersions(
                  "name = $1 AND version = coalesce(nullif($2, 0), latest)"),
              {name, version}),
          "agent " +
              Quoted(version == 0 ? name : absl::StrCat(name, "@", version)) +
              " on this server; see unoref list, or enter a folder with unoref "
              "submit"));
  return ReadVersion(row);
}

absl::StatusOr<std::vector<Version>> FindVersions(
    Transaction& t, const std::vector<std::string>& specs) {
  return ReadEach(t.Query(SelectVersions(R"sql((name, version) IN (
        SELECT split_part(spec, '@', 1), split_part(spec, '@', 2)::integer
        FROM unnest($1::text[]) spec))sql"),
                          {ArrayOf(specs)}),
                  ReadVersion);
}

absl::StatusOr<std::vector<Version>> ListAgents(Transaction& t,
                                                const std::string& after,
                                                int limit) {
  return ReadEach(
      t.Query(SelectVersions(
                  "version = latest AND name > $1 ORDER BY name LIMIT $2"),
              {after, limit}),
      ReadVersion);
}

absl::StatusOr<std::vector<Version>> ListSubmitted(Transaction& t) {
  return ReadEach(
      t.Query(SelectVersions(R"sql(owner NOT LIKE '%/%' AND version = coalesce(
        (SELECT max(version) FROM versions WHERE agent = name AND upload_hash <> ''), latest)
      ORDER BY name)sql"),
              {}),
      ReadVersion);
}

absl::StatusOr<std::vector<Version>> ListVersions(Transaction& t,
                                                  const std::string& name,
                                                  int before, int limit) {
  return ReadEach(
      t.Query(SelectVersions(
                  "name = $1 AND version < $2 ORDER BY version DESC LIMIT $3"),
              {name, before, limit}),
      ReadVersion);
}

absl::StatusOr<std::string> ReadUpload(Transaction& t, const Version& version) {
  ASSIGN_OR_RETURN(
      Row row,
      OnlyRow(
          t.Query(
              "SELECT upload FROM versions WHERE agent = $1 AND version = $2",
              {version.about.name(), version.about.version()}),
          "agent " + version.spec()));
  return std::move(row.columns[0]);
}

absl::Status SetAside(Transaction& t, const std::string& name, int version,
                      const std::string& cause) {
  return t.Run(R"sql(
      UPDATE versions SET set_aside = $3, set_aside_until = clock() + interval '1 hour'
      WHERE agent = $1 AND version = $2)sql",
               {name, version, cause});
}

absl::StatusOr<bool> RenewConnection(Transaction& t, const std::string& spec,
                                     const std::string& server) {
  return t.Any(R"sql(
      INSERT INTO connections VALUES ($1, $2, clock())
      ON CONFLICT (agent) DO UPDATE SET server = $2, renewed = clock()
      WHERE connections.server = $2 OR connections.renewed <= clock() - interval '10 seconds'
      RETURNING 1)sql",
               {spec, server});
}

absl::Status EndConnection(Transaction& t, const std::string& spec,
                           const std::string& server) {
  return t.Run("DELETE FROM connections WHERE agent = $1 AND server = $2",
               {spec, server});
}

absl::Status OfferRuntime(Transaction& t, const std::string& name) {
  return t.Run(R"sql(
      INSERT INTO runtimes VALUES ($1, clock())
      ON CONFLICT (name) DO UPDATE SET offered = clock())sql",
               {name});
}

absl::StatusOr<std::vector<std::string>> ListRuntimes(Transaction& t) {
  return ReadEach(t.Query("SELECT name FROM runtimes WHERE offered > clock() - "
                          "interval '30 seconds' ORDER BY name",
                          {}),
                  FirstText);
}

}  // namespace unoref::storage
