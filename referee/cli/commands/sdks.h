// The SDKs that are installed with this program. Each is a folder with a
// `template` for new bots, and a `tool` that checks for the language's
// toolchain, builds and runs.
#pragma once

#include <filesystem>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"

namespace unoref {

Flag LanguageOperand();

// The folder of the SDK that the operand names.
absl::StatusOr<std::filesystem::path> FindSdk(const Arguments& arguments);

}  // namespace unoref
