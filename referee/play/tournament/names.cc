#include "referee/play/tournament/names.h"

#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/platform/status.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/unicode.h"

namespace unoref {

absl::Status CheckName(absl::string_view name, const char* whose) {
  if (!name.empty() && ToAgentName(name) == name) return absl::OkStatus();
  return BadInput(Quoted(name), " cannot be ", whose, "'s name; use up to ",
                  kMaxNameLength, " letters, digits, '_', '-' and '.'");
}

std::string ToAgentName(absl::string_view text, int length) {
  std::string name;
  for (; !text.empty() && length > 0; --length) {
    const Character character = FirstCharacter(text);
    const absl::string_view bytes = text.substr(0, character.size);
    const bool allowed =
        character.alphanumeric || absl::StrContains("_-.", bytes);
    absl::StrAppend(&name, allowed ? bytes : "-");
    text.remove_prefix(character.size);
  }
  return name;
}

absl::StatusOr<stored::Agent> SplitName(const std::string& text) {
  stored::Agent agent;
  const size_t mark = text.find_first_of("=:/,");
  const bool named = mark != std::string::npos && text[mark] == '=';
  agent.set_spec(text.substr(named ? mark + 1 : 0));
  if (named) {
    agent.set_name(
        std::string(absl::StripAsciiWhitespace(text.substr(0, mark))));
    RETURN_IF_ERROR(CheckAgentName(agent.name()));
  }
  return agent;
}

void NameTheRest(const std::vector<std::string>& stems, AgentList& agents) {
  std::multiset<std::string> wanted;
  for (int i = 0; i < agents.size(); ++i) {
    const std::string& name = agents[i].name();
    wanted.insert(name.empty() ? stems[i] : name);
  }
  std::map<std::string, int> numbers;
  for (int i = 0; i < agents.size(); ++i) {
    if (!agents[i].name().empty()) continue;
    std::string name = stems[i];
    if (wanted.count(name) > 1) {
      const std::string stem = ToAgentName(name, kMaxNameLength - 5);
      while (wanted.contains(name)) {
        name = absl::StrCat(stem, "-", ++numbers[stem]);
      }
    }
    agents[i].set_name(name);
  }
}

}  // namespace unoref
