#include "referee/cli/local/notice_printer.h"

#include "absl/strings/str_cat.h"
#include "referee/platform/system/capped_output.h"
#include "referee/platform/text/display.h"

namespace unoref {

void NoticePrinter::Tell(const std::vector<AgentNotice>& notices) {
  for (const auto& [agent, text, note] : notices) {
    // A bot that crashes without end need not fill the screen.
    const int count = ++counts_[agent];
    if (count > 5 && !text.ends_with("retired")) continue;
    std::string message =
        absl::StrCat("Agent ", agents_[agent].spec.stem, " ", Printable(text));
    const std::string path = count == 1 ? agents_[agent].output_path : "";
    if (!path.empty()) absl::StrAppend(&message, " (its output: ", path, ")");
    progress_.Say(message + OutputAbout(path, note));
  }
}

void NoticePrinter::TellAtEnd(const AgentSet& agents) const {
  for (int agent = 0; agent < agents.size(); ++agent) {
    const AgentSupervisor* supervisor = agents.supervisor(agent);
    if (supervisor == nullptr) continue;
    if (supervisor->dropped() > 0) {
      progress_.Say(absl::StrCat(
          "Dropped ", Count(supervisor->dropped(), "answer"), " from ",
          agents_[agent].spec.stem, ": late, repeated or with an unknown id"));
    }
    if (counts_.contains(agent)) continue;
    if (const std::string lines = FirstException(agents_[agent].output_path);
        !lines.empty()) {
      progress_.Say("Agent " + agents_[agent].spec.stem + " printed:" + lines);
    }
  }
}

}  // namespace unoref
