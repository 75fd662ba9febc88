// An agent's folder as one archive.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

// The size of an archive, unless the operator chooses another. It may unpack to
// eight times its limit.
inline constexpr int kDefaultUploadMebibytes = 32;
inline constexpr int kMaxUploadMebibytes = 256;

// A compressed tar of these files in a folder.
absl::StatusOr<std::string> Pack(const std::string& folder,
                                 const std::vector<std::string>& paths,
                                 int mebibytes);

// Takes any bytes at all, and writes only inside the new folder `scratch`.
// Returns the folder in it that has the agent.toml. Every file may be run, and
// scripts lose their carriage returns.
absl::StatusOr<std::filesystem::path> Unpack(
    absl::string_view upload, const std::filesystem::path& scratch,
    int mebibytes);

}  // namespace unoref
