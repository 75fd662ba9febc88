#include <unistd.h>

#include "referee/cli/commands/sdks.h"
#include "referee/cli/flags/command.h"
#include "referee/platform/system/descriptor.h"

namespace unoref {
namespace {

absl::StatusOr<int> RunTool(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const std::filesystem::path sdk, FindSdk(arguments));
  const std::string tool = sdk / "tool";
  std::vector<const char*> words = {tool.c_str()};
  for (const Value& word : arguments.All("step")) {
    words.push_back(word.text.c_str());
  }
  words.push_back(nullptr);
  execv(tool.c_str(), const_cast<char* const*>(words.data()));
  return absl::UnavailableError(SystemError("run", tool).message());
}

}  // namespace

Command SdkCommand() {
  return {"sdk",
          "Build or start the bot in this folder, as its agent.toml does",
          {LanguageOperand(),
           {"step", Flag::Type::kRest, "STEP",
            "check or build; for python, typescript and java, also run and its "
            "arguments"}},
          RunTool};
}

}  // namespace unoref
