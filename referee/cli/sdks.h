// The SDKs that are installed with this program. Each is a folder with a
// `template` for new bots, and a `tool` that checks for the language's
// toolchain, builds and runs.
#ifndef REFEREE_CLI_SDKS_H_
#define REFEREE_CLI_SDKS_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "referee/cli/arguments.h"

namespace unoref {

Flag LanguageOperand();

// The folder of the SDK that the operand names.
absl::StatusOr<std::filesystem::path> FindSdk(const Arguments& arguments);

}  // namespace unoref

#endif  // REFEREE_CLI_SDKS_H_
