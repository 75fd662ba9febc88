#include "referee/cli/agent_news.h"

#include "absl/strings/str_cat.h"
#include "referee/system/capped_output.h"
#include "referee/text/display.h"

namespace unoref {

void AgentNews::Tell(const std::vector<AgentNotice>& notices) {
  for (const auto& [agent, text, note] : notices) {
    // A bot that crashes without end need not fill the screen.
    const int count = ++counts_[agent];
    if (count > 5 && !text.ends_with("retired")) continue;
    std::string message =
        absl::StrCat("Agent ", plan_.name(agent), " ", Printable(text));
    const std::string path = count == 1 ? outputs_[agent] : "";
    if (!path.empty()) absl::StrAppend(&message, " (its output: ", path, ")");
    progress_.Say(message + OutputAbout(path, note));
  }
}

void AgentNews::TellAtEnd(const Driver& driver) const {
  for (int agent = 0; agent < plan_.agents(); ++agent) {
    const Line* line = driver.line(agent);
    if (line != nullptr && line->dropped() > 0) {
      progress_.Say(absl::StrCat("Dropped ", Count(line->dropped(), "answer"),
                                 " from ", plan_.name(agent),
                                 ": late, repeated or with an unknown id"));
    }
    if (counts_.contains(agent)) continue;
    if (const std::string lines = FirstException(outputs_[agent]);
        !lines.empty()) {
      progress_.Say("Agent " + plan_.name(agent) + " printed:" + lines);
    }
  }
}

}  // namespace unoref
