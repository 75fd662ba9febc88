#include "storage/agents.h"

#include "referee/platform/text/display.h"

namespace unoref::storage {
namespace {

std::string SelectVersions(absl::string_view rest) {
  return absl::StrCat(
      "SELECT name, version, owner, ", TimeText("created"),
      ", upload_hash FROM versions JOIN agents ON name = agent WHERE ", rest);
}

Version ReadVersion(const Row& row) {
  Version version = {.about = {}, .upload_hash = row.Text(4)};
  version.about.set_name(row.Text(0));
  version.about.set_version(row.Number(1));
  version.about.set_owner(row.Text(2));
  version.about.set_created(row.Text(3));
  version.about.set_lent(version.upload_hash.empty());
  return version;
}

absl::StatusOr<Row> ReadOfVersion(Transaction& t, const Version& version,
                                  absl::string_view columns) {
  return OnlyRow(
      t.Query(absl::StrCat("SELECT ", columns,
                           " FROM versions WHERE agent = $1 AND version = $2"),
              {version.about.name(), version.about.version()}),
      "agent " + version.spec());
}

}  // namespace

absl::StatusOr<Version> AddVersion(Transaction& t, const NewVersion& version) {
  RETURN_IF_ERROR(t.Run(R"sql(
      WITH agent AS (
        INSERT INTO agents VALUES ($1, $2, 1)
        ON CONFLICT (name) DO UPDATE SET latest = agents.latest + 1 RETURNING latest)
      INSERT INTO versions (agent, version, request_id, upload_hash, upload, build_output)
      SELECT $1, latest, $3, $4, $5, $6 FROM agent)sql",
                        {version.name, version.owner, Blob{version.request_id},
                         Blob{version.upload_hash}, Blob{version.upload},
                         Blob{version.build_output}}));
  return FindVersion(t, version.name, 0);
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

absl::StatusOr<Version> FindSubmission(Transaction& t, const std::string& name,
                                       const std::string& request_id) {
  ASSIGN_OR_RETURN(
      const Row row,
      OnlyRow(t.Query(SelectVersions("name = $1 AND request_id = $2"),
                      {name, Blob{request_id}}),
              "such submission"));
  return ReadVersion(row);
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
  ASSIGN_OR_RETURN(Row row, ReadOfVersion(t, version, "upload"));
  return std::move(row.columns[0]);
}

absl::StatusOr<api::GetLogsResponse> ReadLogs(Transaction& t,
                                              const Version& version) {
  ASSIGN_OR_RETURN(const Row row,
                   ReadOfVersion(t, version, "build_output, run_output"));
  api::GetLogsResponse logs;
  logs.set_agent(version.spec());
  logs.set_build_output(PrintableLines(row.Text(0)));
  logs.set_run_output(PrintableLines(row.Text(1)));
  return logs;
}

absl::Status SetRunOutput(Transaction& t, const std::string& name, int version,
                          const std::string& output) {
  return t.Run(
      "UPDATE versions SET run_output = $3 WHERE agent = $1 AND version = $2",
      {name, version, Blob{output}});
}

}  // namespace unoref::storage
