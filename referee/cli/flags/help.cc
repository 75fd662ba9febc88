#include "referee/cli/flags/help.h"

#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

constexpr int kHelpColumn = 24;

std::string HelpRow(const std::string& name, const std::string& help,
                    const std::string& fallback = "") {
  const std::string indent(kHelpColumn, ' ');
  std::string row = absl::StrFormat("  %-*s %s", kHelpColumn - 3, name,
                                    Wrapped(help, 80 - kHelpColumn, indent));
  if (!fallback.empty()) {
    const std::string note = "(default: " + fallback + ")";
    const size_t last_line = row.size() - (row.rfind('\n') + 1);
    absl::StrAppend(
        &row, last_line + 1 + note.size() <= 80 ? " " : "\n" + indent, note);
  }
  return row + "\n";
}

std::string UsageOf(const Flag& operand) {
  using enum Flag::Type;
  const std::string usage =
      operand.value_name + (operand.type >= kOptionalOperands ? "..." : "");
  const bool optional =
      operand.type == kOptionalOperand || operand.type == kOptionalOperands;
  return optional ? "[" + usage + "]" : usage;
}

// Words, each with its description.
using Candidates = std::map<std::string, std::string>;

Candidates ChoicesOf(const Flag& flag) {
  Candidates choices;
  const std::string list = absl::StrReplaceAll(flag.help, {{" or ", ", "}});
  for (const absl::string_view word : absl::StrSplit(list, ", ")) {
    if (!absl::ascii_islower(word[0]) || word.find(' ') != word.npos) return {};
    choices.emplace(word, "");
  }
  return choices;
}

Candidates CandidatesFor(const Command& command,
                         const std::vector<std::string>& words) {
  Candidates flags = {{"--help", "Print this help"}};
  std::map<std::string, const Flag*> with_value;
  std::vector<const Flag*> operands;
  for (const Flag& flag : command.flags) {
    if (flag.is_operand()) {
      operands.push_back(&flag);
      continue;
    }
    flags[flag.typed()] = flag.help;
    if (flag.type != Flag::Type::kSwitch) with_value[flag.typed()] = &flag;
  }
  size_t place = 0;
  for (size_t i = 1; i + 1 < words.size(); ++i) {
    if (!with_value.contains(words[i])) {
      place += words[i].starts_with('-') ? 0 : 1;
    } else if (++i + 1 == words.size()) {
      return ChoicesOf(*with_value[words[i - 1]]);
    }
  }
  if (words.back().starts_with('-')) return flags;
  return place < operands.size() ? ChoicesOf(*operands[place]) : Candidates();
}

Candidates CandidatesAmong(const std::vector<Command>& commands,
                           const std::vector<std::string>& words) {
  Candidates names;
  for (const Command& command : commands) {
    if (words.size() == 1) {
      names[command.last_word()] = command.summary;
    } else if (words[0] == command.last_word()) {
      return command.verbs.empty()
                 ? CandidatesFor(command, words)
                 : CandidatesAmong(command.verbs,
                                   {words.begin() + 1, words.end()});
    }
  }
  return names;
}

std::string ListCommands(const std::vector<Command>& commands) {
  std::string text;
  for (const Command& command : commands)
    absl::StrAppendFormat(&text, "  %-13s%s\n", command.last_word(),
                          command.summary);
  return text;
}

}  // namespace

std::string ProgramHelp(const std::vector<CommandGroup>& groups) {
  std::string text =
      "A tournament referee and replay service for UNO bots\n"
      "Usage: unoref COMMAND [FLAGS]\n";
  for (const auto& [heading, commands] : groups) {
    absl::StrAppend(&text, "\n", heading, ":\n");
    text += ListCommands(commands);
  }
  return text +
         "\n`unoref COMMAND --help` lists a command's flags. To begin:\n"
         "  unoref new python mybot\n"
         "  unoref run --agent mybot --agent builtin:careful\n";
}

std::string CommandHelp(const Command& command) {
  if (!command.verbs.empty()) {
    return absl::StrCat(command.summary, "\nUsage: unoref ", command.name,
                        " VERB [FLAGS]\n\nVerbs:\n",
                        ListCommands(command.verbs), "\n`unoref ", command.name,
                        " VERB --help` lists a verb's flags.\n");
  }
  std::string usage = "Usage: unoref " + command.name + " [FLAGS]";
  std::string operands;
  std::string flags = HelpRow("-h,--help", "Print this help");
  for (const Flag& flag : command.flags) {
    if (flag.is_operand()) {
      usage += " " + UsageOf(flag);
      operands += HelpRow(flag.value_name, flag.help, flag.fallback);
    } else {
      flags += HelpRow(flag.typed() + " " + flag.value_name, flag.help,
                       flag.fallback);
    }
  }
  return absl::StrCat(command.summary, "\n", usage, "\n",
                      operands.empty() ? "" : "\nArguments:\n", operands,
                      "\nFlags:\n", flags, "\n");
}

std::string Completions(const std::vector<CommandGroup>& groups,
                        const std::vector<std::string>& words) {
  Candidates candidates;
  for (const CommandGroup& group : groups)
    candidates.merge(CandidatesAmong(group.commands, words));
  std::string lines;
  for (const auto& [word, description] : candidates) {
    if (!word.starts_with(words.back())) continue;
    absl::StrAppend(&lines, word, description.empty() ? "" : "\t", description,
                    "\n");
  }
  return lines;
}

}  // namespace unoref
