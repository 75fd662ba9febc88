// The summary that `run`, `compare`, `resume`, `standings` and `merge` print.
#ifndef REFEREE_CLI_SUMMARY_H_
#define REFEREE_CLI_SUMMARY_H_

#include <string>

#include "referee/cli/arguments.h"
#include "referee/tournament/run.h"

namespace unoref {

// As text, or as the switch "json" or "csv" asks. The state takes no more
// results afterwards.
void PrintSummary(RunState& state, const std::string& folder,
                  const Arguments& arguments);

}  // namespace unoref

#endif  // REFEREE_CLI_SUMMARY_H_
