#include "storage/submissions.h"

#include "referee/platform/text/display.h"

namespace unoref::storage {

namespace {

std::string SelectSubmissions(absl::string_view more, absl::string_view rest) {
  return absl::StrCat("SELECT s.id, name, owner, ", TimeText("s.created"),
                      R"sql(,
        CASE WHEN EXISTS (SELECT FROM tasks JOIN leases ON task = tasks.id WHERE submission = s.id)
             THEN 2 ELSE state END, failed_step, s.version)sql",
                      more, " FROM submissions s WHERE ", rest);
}

api::Submission ReadSubmission(const Row& row) {
  api::Submission submission;
  submission.set_id(row.Text(0));
  submission.set_name(row.Text(1));
  submission.set_owner(row.Text(2));
  submission.set_created(row.Text(3));
  submission.set_state(static_cast<api::Submission::State>(row.Int(4)));
  if (row.Int(5) != 0)
    submission.set_failed_step(static_cast<api::Submission::Step>(row.Int(5)));
  if (row.Int(6) != 0) submission.set_agent(row.Text(1) + "@" + row.Text(6));
  return submission;
}

absl::StatusOr<std::string> ReadPending(Transaction& t, const std::string& id,
                                        const std::string& column) {
  ASSIGN_OR_RETURN(
      Row row,
      OnlyRow(t.Query("SELECT " + column +
                          " FROM submissions WHERE id = $1 AND state = 1",
                      {IdNumber(id)}),
              "submission " + Quoted(id) + " that is yet to be judged"));
  return std::move(row.columns[0]);
}

}  // namespace

absl::StatusOr<api::Submission> AddSubmission(Transaction& t,
                                              const NewSubmission& submission) {
  RETURN_IF_ERROR(
      t.Run(R"sql(
      WITH old AS (
        DELETE FROM submissions WHERE id IN (
          SELECT id FROM submissions WHERE owner = $1 AND state > 3 ORDER BY id DESC OFFSET 100)),
      submission AS (
        INSERT INTO submissions (owner, name, request_id, upload_hash, upload)
        VALUES ($1, $2, $3, $4, $5) RETURNING id),
      task AS (INSERT INTO tasks (submission) TABLE submission RETURNING id)
      INSERT INTO jobs (task) TABLE task)sql",
            {submission.owner, submission.name, Blob{submission.request_id},
             Blob{submission.upload_hash}, Blob{submission.upload}}));
  return FindRepeat(t, submission);
}

absl::StatusOr<api::Submission> FindRepeat(Transaction& t,
                                           const NewSubmission& submission) {
  ASSIGN_OR_RETURN(
      const Row row,
      OnlyRow(
          t.Query(SelectSubmissions("",
                                    "owner = $1 AND name = $2 AND request_id = "
                                    "$3 AND upload_hash = $4"),
                  {submission.owner, submission.name,
                   Blob{submission.request_id}, Blob{submission.upload_hash}}),
          "such submission"));
  return ReadSubmission(row);
}

absl::StatusOr<api::GetSubmissionResponse> FindSubmission(
    Transaction& t, const std::string& id) {
  ASSIGN_OR_RETURN(
      const Row row,
      OnlyRow(t.Query(SelectSubmissions(R"sql(,
        coalesce((SELECT build_output FROM versions v
                  WHERE agent = name AND v.version = s.version), output))sql",
                                        "s.id = $1"),
                      {IdNumber(id)}),
              "submission " + Quoted(id) + "; see unoref submissions"));
  api::GetSubmissionResponse response;
  *response.mutable_submission() = ReadSubmission(row);
  response.set_output(PrintableLines(row.Text(7)));
  return response;
}

absl::StatusOr<std::string> ReadSubmittedUpload(Transaction& t,
                                                const std::string& id) {
  return ReadPending(t, id, "upload");
}

absl::StatusOr<std::string> ReadSubmittedHash(Transaction& t,
                                              const std::string& id) {
  return ReadPending(t, id, "upload_hash");
}

absl::StatusOr<std::vector<api::Submission>> ListSubmissions(
    Transaction& t, const SubmissionFilter& filter, int before, int limit) {
  return ReadEach(t.Query(SelectSubmissions("", R"sql(
      (cardinality($1::text[]) = 0 OR
       owner = ANY ($1::text[] || ARRAY(SELECT account FROM teams WHERE contest = ANY ($2))))
      AND $3 IN (name, '') AND s.id < $4 ORDER BY s.id DESC LIMIT $5)sql"),
                          {ArrayOf(filter.owners), ArrayOf(filter.contests),
                           filter.name, before, limit}),
                  ReadSubmission);
}

absl::Status RequireRuntime(Transaction& t, const std::string& id,
                            const std::string& runtime) {
  return t.Run("UPDATE submissions SET runtime = $2 WHERE id = $1",
               {id, runtime});
}

absl::Status EndSubmission(Transaction& t, const std::string& id,
                           const Judgement& judgement) {
  return t.Run(R"sql(
      UPDATE submissions SET state = $2, failed_step = $3, version = $4, upload = '', output = $5
      WHERE id = $1)sql",
               {id, judgement.state, judgement.failed_step, judgement.version,
                Blob{judgement.output}});
}

}  // namespace unoref::storage
