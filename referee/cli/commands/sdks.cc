#include "referee/cli/commands/sdks.h"

#include <array>

#include "referee/platform/system/installation.h"
#include "referee/platform/text/parse.h"

namespace unoref {

namespace fs = std::filesystem;

Flag LanguageOperand() {
  return {"language", Flag::Type::kOperand, "LANGUAGE",
          "python, typescript, go, java or cpp"};
}

absl::StatusOr<fs::path> FindSdk(const Arguments& arguments) {
  static constexpr std::array<absl::string_view, 5> kLanguages = {
      "python", "typescript", "go", "java", "cpp"};
  ASSIGN_OR_RETURN(
      const int index,
      ParseChoice("language", arguments.Text("language"), kLanguages));
  fs::path sdk = SdksPath() / std::string(kLanguages[index]);
  if (std::error_code error; fs::exists(sdk / "tool", error)) return sdk;
  return absl::UnavailableError(absl::StrCat(
      "there is no SDK at ", sdk.native(),
      "; install the whole of unoref, or build it with ./dev build"));
}

}  // namespace unoref
