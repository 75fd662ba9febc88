#include <cstdlib>
#include <iostream>

#include "absl/strings/str_join.h"
#include "referee/cli/commands/sdks.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// The copies are the user's to edit, even where the installed files are not.
absl::StatusOr<std::vector<std::string>> CopyTemplate(const fs::path& from,
                                                      const fs::path& to) {
  std::vector<std::string> names;
  try {
    fs::create_directories(to);
    for (const auto& entry : fs::recursive_directory_iterator(from)) {
      if (entry.is_directory()) continue;
      const fs::path name = entry.path().lexically_relative(from);
      fs::create_directories((to / name).parent_path());
      fs::copy_file(entry, to / name);
      fs::permissions(to / name, fs::perms::owner_write, fs::perm_options::add);
      names.push_back(name);
    }
  } catch (const fs::filesystem_error& error) {
    return CannotMake(to, error.code());
  }
  std::ranges::sort(names);
  return names;
}

absl::StatusOr<int> MakeBot(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const fs::path sdk, FindSdk(arguments));
  const std::string folder = arguments.Text("folder");
  if (folder.empty()) return BadInput("DIR: the folder's name is empty");
  if (!IsNewOrEmpty(folder)) {
    return BadInput(folder,
                    " is not an empty folder; choose a new or empty one");
  }
  ASSIGN_OR_RETURN(const auto files, CopyTemplate(sdk / "template", folder));
  const std::string check =
      absl::StrCat("cd -- ", ShellWord(folder), " && ",
                   ShellWord((sdk / "tool").native()), " check >&2");
  if (arguments.Switch("json")) {
    std::cout << Dump({{"folder", folder}, {"files", files}}) << "\n";
  } else {
    const std::string word = Printable(ShellWord(folder));
    std::cout << "Made " << word << ", with " << absl::StrJoin(files, ", ")
              << "\nNext:\n  unoref check " << word << "\n  unoref run --agent "
              << word << " --agent builtin:careful\n";
  }
  std::cout.flush();
  if (std::system(check.c_str()) != 0) {
    std::cerr << "The bot is made, and will run once that is installed.\n";
  }
  return kDone;
}

}  // namespace

Command NewCommand() {
  return {"new",
          "Make a working bot, to edit",
          {LanguageOperand(),
           {"folder", Flag::Type::kOperand, "DIR", "A new folder for it"},
           JsonFlag()},
          MakeBot};
}

}  // namespace unoref
