// The headers of a tuning and of its runs, and the parameters in them.

#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/parameters.h"
#include "referee/play/log/run_file.h"
#include "referee/play/tournament/parameter_search.h"
namespace unoref {

inline constexpr int kMaxTunedParameters = 32;

// Makes a header into that of a tuning of its last agent, which has these
// parameters. It will play about `matches` in all.
absl::Status PlanTuning(const std::vector<BotParameter>& parameters,
                        int matches, stored::Header& header);

// Takes any header at all.
absl::Status CheckTuning(const stored::Header& header);

// The rest take a header that passes that check.

inline const stored::Agent& TunedAgent(const stored::Header& header) {
  return *header.agents().rbegin();
}

int64_t TuningMatches(const stored::Header& header);

// Steps count from 1. Each has deals of its own, and so has the confirmation.
stored::Header StepHeader(const stored::Header& header, int step,
                          const ParameterSearch& search);
// Its last two agents have the values at `best`, and those from before.
stored::Header ConfirmationHeader(const stored::Header& header,
                                  const ParameterSearch::Point& best);

// The tuned agent, with its parameters moved to a point; and the way back.
stored::Agent AgentAt(const stored::Header& header,
                      const ParameterSearch::Point& point);
absl::StatusOr<ParameterSearch::Point> PointOf(const stored::Header& header,
                                               const stored::Agent& agent);

// An agent's value of a parameter, or "".
std::string ValueOf(const stored::Agent& agent, const std::string& name);

}  // namespace unoref
