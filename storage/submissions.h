// Uploads, from when they are stored until long after they are judged.

#pragma once

#include <string>
#include <vector>

#include "storage/records.h"
namespace unoref::storage {

struct NewSubmission {
  std::string owner;
  std::string name;
  // Only with the same upload is a request a repeat.
  std::string request_id;
  std::string upload_hash;
  absl::string_view upload;
};

// With its task and its job. Of its owner's that made no version, the last 100
// are kept.
absl::StatusOr<api::Submission> AddSubmission(Transaction& t,
                                              const NewSubmission& submission);

// Each of these is NotFound if there is none.
absl::StatusOr<api::Submission> FindRepeat(Transaction& t,
                                           const NewSubmission& submission);
absl::StatusOr<api::GetSubmissionResponse> FindSubmission(
    Transaction& t, const std::string& id);
absl::StatusOr<std::string> ReadSubmittedUpload(Transaction& t,
                                                const std::string& id);
absl::StatusOr<std::string> ReadSubmittedHash(Transaction& t,
                                              const std::string& id);

struct SubmissionFilter {
  std::vector<std::string> owners;    // With none, everybody's.
  std::vector<std::string> contests;  // Whose teams are owners too.
  std::string name;                   // Of the agent, if it matters.
};

// The newest first.
absl::StatusOr<std::vector<api::Submission>> ListSubmissions(
    Transaction& t, const SubmissionFilter& filter, int before, int limit);

absl::Status RequireRuntime(Transaction& t, const std::string& id,
                            const std::string& runtime);

struct Judgement {
  api::Submission::State state;
  int failed_step = 0;
  int version = 0;
  absl::string_view output = {};  // Unless its version has it.
};

// Drops its upload.
absl::Status EndSubmission(Transaction& t, const std::string& id,
                           const Judgement& judgement);

}  // namespace unoref::storage
