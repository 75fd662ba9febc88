#pragma once

#include <map>
#include <string>
#include <vector>

#include "referee/cli/local/progress.h"
#include "referee/play/match/agent_set.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

// Tells the user of a run's trouble with its agents, in their own words where
// they printed any.
class NoticePrinter {
 public:
  // `outputs` has the file of each agent's output, or "".
  NoticePrinter(const Plan& plan, const std::vector<std::string>& outputs,
                const Progress& progress)
      : plan_(plan), outputs_(outputs), progress_(progress) {}

  void Tell(const std::vector<AgentNotice>& notices);

  // What cost no decision, and so brought no notice.
  void TellAtEnd(const AgentSet& agents) const;

 private:
  const Plan& plan_;
  const std::vector<std::string>& outputs_;
  const Progress& progress_;
  std::map<int, int> counts_;  // Of notices, by agent.
};

}  // namespace unoref
