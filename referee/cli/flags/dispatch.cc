#include <CLI/CLI.hpp>
#include <iostream>

#include "absl/strings/match.h"
#include "referee/cli/flags/command.h"
#include "referee/cli/flags/help.h"
#include "referee/game/rules/match.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/play/log/run_file.h"

namespace unoref {
namespace {

using Type = Flag::Type;

void Declare(const Flag& flag, CLI::App& app) {
  if (flag.type == Type::kSwitch) {
    app.add_flag(flag.typed());
    return;
  }
  CLI::Option* option = app.add_option(flag.typed());
  if (flag.type == Type::kRest) app.positionals_at_end();
  if (flag.type >= Type::kOptionalOperands)
    option->expected(1, -1)->allow_extra_args();
  if (!flag.is_operand()) option->take_all();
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
    if (!flag.is_operand()) names.push_back(flag.typed());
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
    for (std::string text : app.get_option(flag.typed())->results()) {
      if (flag.type == Type::kSwitch) {
        ASSIGN_OR_RETURN(const bool on, At(flag.typed(), ParseBool(text)));
        text = on ? "true" : "false";
      }
      if (const Value* first = arguments.Find(flag.name);
          first != nullptr && first->text != text && flag.takes_one_value()) {
        // Scripts add a flag to override their own defaults, so it is no error.
        std::cerr << flag.typed() << " is given twice; " << Quoted(text)
                  << " replaces " << Quoted(first->text) << "\n";
      }
      arguments.Add(flag.name, {text, flag.typed(), ""});
    }
  }
  if (arguments.Switch("csv") && arguments.Switch("json"))
    return BadInput("give only one of --csv and --json");
  return command.run(arguments);
}

absl::StatusOr<const Command*> FindCommand(
    const char* noun, const std::string& word,
    const std::vector<Command>& commands) {
  std::vector<std::string> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::last_word);
  ASSIGN_OR_RETURN(
      const int index,
      ParseChoice(noun, word,
                  std::vector<absl::string_view>(names.begin(), names.end())));
  return &commands[index];
}

// The first word is the command's own.
absl::StatusOr<int> RunWords(const Command& command, int argc, char** argv) {
  if (!command.verbs.empty()) {
    const std::string word = argc > 1 ? argv[1] : "";
    if (argc == 1 || word == "--help" || word == "-h" || word == "help") {
      (argc == 1 ? std::cerr : std::cout) << CommandHelp(command);
      return argc == 1 ? kBadInput : kDone;
    }
    ASSIGN_OR_RETURN(const Command* verb,
                     FindCommand("verb", word, command.verbs));
    return RunWords(*verb, argc - 1, argv + 1);
  }
  CLI::App app;
  app.allow_extras();
  for (const Flag& flag : command.flags) Declare(flag, app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    std::cout << CommandHelp(command);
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

}  // namespace

absl::StatusOr<int> Dispatch(const std::vector<CommandGroup>& groups, int argc,
                             char** argv) {
  const std::string first = argc > 1 ? argv[1] : "";
  if (first == "--version") {
    std::cout << "unoref " UNOREF_VERSION " (protocol 1, log " << kLogVersion
              << ", rules " << kRulesVersion << ")\n";
    return kDone;
  }
  // For the scripts in deploy/package/completion.
  if (first == "__complete" && argc > 2) {
    std::cout << Completions(groups, {argv + 2, argv + argc});
    return kDone;
  }
  if (first == "help" && argc > 2 && argv[2][0] != '-') {
    std::string help = "--help";
    std::vector words(argv + 1, argv + argc);
    words.push_back(help.data());
    return Dispatch(groups, std::ssize(words), words.data());
  }
  if (argc == 1 || first == "--help" || first == "-h" || first == "help") {
    (argc == 1 ? std::cerr : std::cout) << ProgramHelp(groups);
    return argc == 1 ? kBadInput : kDone;
  }
  std::vector<Command> commands;
  for (const CommandGroup& group : groups)
    std::ranges::copy(group.commands, std::back_inserter(commands));
  ASSIGN_OR_RETURN(const Command* command,
                   FindCommand("command", first, commands));
  return RunWords(*command, argc - 1, argv + 1);
}

}  // namespace unoref
