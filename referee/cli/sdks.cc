#include "referee/cli/sdks.h"

#include <array>

#include "referee/text/parse.h"
#include "referee/transport/process.h"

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
  const fs::path tail =
      fs::path("share/unoref/sdk") / std::string(kLanguages[index]);
  std::error_code error;
  const fs::path home = fs::read_symlink(kThisProgram, error).parent_path();
  // In a build folder, or installed in PREFIX/bin.
  for (const fs::path& prefix : {home, home.parent_path()}) {
    if (fs::exists(prefix / tail / "tool", error)) return prefix / tail;
  }
  return absl::UnavailableError(absl::StrCat(
      "there is no SDK at ", (home.parent_path() / tail).native(),
      "; install the whole of unoref, or build it with ./dev build"));
}

}  // namespace unoref
