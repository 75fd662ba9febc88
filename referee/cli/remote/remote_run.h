#pragma once

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/log/run_file.h"
#include "referee/service/client/client.h"

namespace unoref {

// From a header that has no agents yet.
api::CreateTournamentRequest MakeRequest(const stored::Header& header,
                                         const Arguments& arguments);

// Shows a tournament's progress until it is over.
absl::Status Follow(Client& client, const std::string& id);

// If `tournament` is not empty, it had the secret of `--secret-file` before.
void WarnOfUsedSecret(const Arguments& arguments,
                      const std::string& tournament);

// docs/submitting.md has the rule.
bool IsForServer(const Arguments& arguments);

// Has the server play a header that has no agents yet, follows its progress,
// and prints the summary.
absl::StatusOr<int> RunOnServer(const stored::Header& header,
                                const Arguments& arguments);

}  // namespace unoref
