#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <set>

#include "absl/strings/str_join.h"
#include "referee/cli/commands/sdks.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

// The folders to copy, in order. A named template holds only the files in which
// it differs from the basic one.
absl::StatusOr<std::vector<fs::path>> FindTemplate(const Arguments& arguments,
                                                   const fs::path& sdk) {
  std::vector<std::string> names = {"basic"};
  std::error_code none;
  for (const auto& entry : fs::directory_iterator(sdk / "templates", none)) {
    names.push_back(entry.path().filename());
  }
  std::sort(names.begin() + 1, names.end());
  const std::vector<absl::string_view> choices(names.begin(), names.end());
  const std::string noun = sdk.filename().native() + " template";
  ASSIGN_OR_RETURN(
      const int index,
      arguments.Read("template", names[0], [&](absl::string_view text) {
        return ParseChoice(noun, text, choices);
      }));
  std::vector<fs::path> folders = {sdk / "template"};
  if (index > 0) folders.push_back(sdk / "templates" / names[index]);
  return folders;
}

// The copies are the user's to edit, even where the installed files are not.
absl::StatusOr<std::set<std::string>> CopyTemplate(
    const std::vector<fs::path>& folders, const fs::path& to) {
  std::set<std::string> names;
  try {
    fs::create_directories(to);
    for (const fs::path& from : folders) {
      for (const auto& entry : fs::recursive_directory_iterator(from)) {
        if (entry.is_directory()) continue;
        const fs::path name = entry.path().lexically_relative(from);
        fs::create_directories((to / name).parent_path());
        fs::copy_file(entry, to / name, fs::copy_options::overwrite_existing);
        fs::permissions(to / name, fs::perms::owner_write,
                        fs::perm_options::add);
        names.insert(name);
      }
    }
  } catch (const fs::filesystem_error& error) {
    return CannotMake(to, error.code());
  }
  return names;
}

absl::StatusOr<int> MakeBot(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const fs::path sdk, FindSdk(arguments));
  ASSIGN_OR_RETURN(const auto originals, FindTemplate(arguments, sdk));
  const std::string folder = arguments.Text("folder");
  if (folder.empty()) return BadInput("DIR: the folder's name is empty");
  if (!IsNewOrEmpty(folder)) {
    return BadInput(folder,
                    " is not an empty folder; choose a new or empty one");
  }
  ASSIGN_OR_RETURN(const auto files, CopyTemplate(originals, folder));
  const std::string check =
      absl::StrCat("cd -- ", ShellWord(folder), " && ",
                   ShellWord((sdk / "tool").native()), " check >&2");
  if (arguments.Switch("json")) {
    std::cout << Dump({{"folder", folder}, {"files", files}}) << "\n";
  } else {
    const std::string word = Printable(ShellWord(folder));
    std::cout << "Made " << word << ", with " << absl::StrJoin(files, ", ")
              << "\nNext:\n";
    if (files.contains("train.py")) {
      std::cout << "  (cd -- " << word
                << " && unoref sdk python run train.py)\n";
    }
    std::cout << "  unoref check " << word << "\n  unoref run --agent " << word
              << " --agent builtin:careful\n";
  }
  std::cout.flush();
  if (std::system(check.c_str()) != 0) {
    std::cerr << "The bot is made, and will run once that is installed.\n";
  }
  return kDone;
}

}  // namespace

Command NewCommand() {
  return {
      "new",
      "Make a working bot, to edit",
      {LanguageOperand(),
       {"folder", Flag::Type::kOperand, "DIR", "A new folder for it"},
       {"template", Flag::Type::kText, "NAME", "basic, search or rl", "basic"},
       JsonFlag()},
      MakeBot};
}

}  // namespace unoref
