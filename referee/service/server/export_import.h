// Finished tournaments, to and from the files of a run folder. Frames are
// copied unchanged, so the digest and the seal stay the same.
#pragma once

#include <filesystem>

#include "absl/functional/function_ref.h"
#include "referee/service/server/users.h"

namespace unoref {

absl::Status Export(
    Database& database, const Caller& caller, const std::string& id,
    absl::FunctionRef<bool(const api::ExportTournamentResponse&)> send);

// The files pass through a new folder in `scratch`.
absl::StatusOr<api::ImportTournamentResponse> Import(
    Database& database, const Limits& limits,
    const std::filesystem::path& scratch, const Caller& caller,
    absl::FunctionRef<bool(api::ImportTournamentRequest&)> read);

}  // namespace unoref
