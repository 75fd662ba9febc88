#pragma once

#include <map>
#include <string>
#include <vector>

#include "referee/agents/transport/connection_pool.h"
#include "referee/cli/local/progress.h"
#include "referee/play/match/agent_set.h"

namespace unoref {

// Tells the user of a run's trouble with its agents, in their own words where
// they printed any.
class NoticePrinter {
 public:
  NoticePrinter(const std::vector<Endpoint>& agents, const Progress& progress)
      : agents_(agents), progress_(progress) {}

  void Tell(const std::vector<AgentNotice>& notices);

  // What cost no decision, and so brought no notice.
  void TellAtEnd(const AgentSet& agents) const;

 private:
  const std::vector<Endpoint>& agents_;
  const Progress& progress_;
  std::map<int, int> counts_;  // Of notices, by agent.
};

}  // namespace unoref
