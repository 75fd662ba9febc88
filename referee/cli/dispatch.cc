#include <CLI/CLI.hpp>
#include <iostream>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "referee/cli/command.h"
#include "referee/log/run_file.h"
#include "referee/rules/match.h"
#include "referee/text/display.h"
#include "referee/text/parse.h"

namespace unoref {
namespace {

using Type = Flag::Type;

bool IsOperand(const Flag& flag) { return flag.type >= Type::kOperand; }

std::string OptionName(const Flag& flag) {
  return IsOperand(flag) ? flag.value_name : "--" + flag.name;
}

constexpr size_t kHelpColumn = 24;

std::string HelpOf(const Flag& flag) {
  std::string help = Wrapped(flag.help, 80 - kHelpColumn);
  if (flag.fallback.empty()) return help;
  const std::string fallback = "(default: " + flag.fallback + ")";
  const size_t last_line = help.size() - (help.rfind('\n') + 1);
  const bool fits = kHelpColumn + last_line + 1 + fallback.size() <= 80;
  return help + (fits ? " " : "\n") + fallback;
}

class Help final : public CLI::Formatter {
 public:
  Help() {
    column_width(kHelpColumn);
    label("Positionals", "Arguments");
    label("OPTIONS", "FLAGS");
    label("SUBCOMMAND", "COMMAND");
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_positional() ? "" : " " + option->get_type_name();
  }
};

void Declare(const Flag& flag, CLI::App& app) {
  if (flag.type == Type::kSwitch) {
    app.add_flag(OptionName(flag))->description(HelpOf(flag))->group("Flags");
    return;
  }
  CLI::Option* option = app.add_option(OptionName(flag))
                            ->description(HelpOf(flag))
                            ->type_name(flag.value_name)
                            ->group("Flags");
  if (flag.type == Type::kRest) app.positionals_at_end();
  if (flag.type >= Type::kOptionalOperands)
    option->expected(1, -1)->allow_extra_args();
  if (!IsOperand(flag)) option->take_all();
  if (flag.type == Type::kOperand || flag.type >= Type::kOperands) {
    option->required();
  }
}

absl::Status Unexpected(const Command& command, const std::string& word) {
  if (!absl::StartsWith(word, "-")) {
    return BadInput("unexpected argument ", Quoted(word),
                    "; put a value with spaces in quotes");
  }
  std::vector<std::string> names = {"--help"};
  for (const Flag& flag : command.flags) {
    if (!IsOperand(flag)) names.push_back(OptionName(flag));
  }
  const std::string typed = word.substr(0, word.find('='));
  ASSIGN_OR_RETURN(
      const int index,
      ParseChoice("flag", typed,
                  std::vector<absl::string_view>(names.begin(), names.end())));
  return BadInput("unknown flag ", Quoted(typed), "; did you mean ",
                  Quoted(names[index]), "?");
}

absl::StatusOr<int> RunParsed(const Command& command, const CLI::App& app) {
  if (!app.remaining().empty()) return Unexpected(command, app.remaining()[0]);
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    for (std::string text : app.get_option(OptionName(flag))->results()) {
      if (flag.type == Type::kSwitch) {
        ASSIGN_OR_RETURN(const bool on, At(OptionName(flag), ParseBool(text)));
        text = on ? "true" : "false";
      }
      arguments.Add(flag.name, {text, OptionName(flag), ""});
    }
  }
  return command.run(arguments);
}

}  // namespace

absl::StatusOr<int> Dispatch(const std::vector<CommandGroup>& groups, int argc,
                             char** argv) {
  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "--version") {
    std::cout << "unoref " UNOREF_VERSION " (protocol 1, log " << kLogVersion
              << ", rules " << kRulesVersion << ")\n";
    return kDone;
  }
  std::vector<absl::string_view> names;
  std::vector<const Command*> commands;
  std::string listing;
  for (const auto& [heading, members] : groups) {
    absl::StrAppend(&listing, "\n", heading, ":\n");
    for (const Command& command : members) {
      names.emplace_back(command.name);
      commands.push_back(&command);
      absl::StrAppendFormat(&listing, "  %-11s%s\n", command.name,
                            command.summary);
    }
  }
  if (first == "help" && argc == 3) {
    std::string help = "--help";
    std::array words = {argv[0], argv[2], help.data()};
    return Dispatch(groups, words.size(), words.data());
  }
  if (argc == 1 || first == "--help" || first == "-h" || first == "help") {
    (argc == 1 ? std::cerr : std::cout)
        << "A tournament referee and replay service for UNO bots\n"
           "Usage: unoref COMMAND [FLAGS]\n"
        << listing
        << "\n`unoref COMMAND --help` lists a command's flags. To begin:\n"
           "  unoref new python mybot\n"
           "  unoref run --agent mybot --agent builtin:careful\n";
    return argc == 1 ? kBadInput : kDone;
  }
  ASSIGN_OR_RETURN(const int index, ParseChoice("command", first, names));
  const Command& command = *commands[index];

  CLI::App app(command.summary, "unoref " + command.name);
  app.formatter(std::make_shared<Help>());
  app.set_help_flag("-h,--help", "Print this help")->group("Flags");
  app.allow_extras();
  for (const Flag& flag : command.flags) Declare(flag, app);
  try {
    app.parse(argc - 1, argv + 1);
  } catch (const CLI::CallForHelp&) {
    std::cout << app.help();
    return kDone;
  } catch (const CLI::ArgumentMismatch& error) {
    const absl::string_view text = error.what();
    return BadInput(text.substr(0, text.find(':')),
                    " needs a value; see unoref ", command.name, " --help");
  } catch (const CLI::Error& error) {
    return BadInput(error.what(), "; see unoref ", command.name, " --help");
  }
  return RunParsed(command, app);
}

}  // namespace unoref
