// The summary that `run`, `compare`, `resume`, `standings` and `merge` print.
#ifndef REFEREE_CLI_SUMMARY_H_
#define REFEREE_CLI_SUMMARY_H_

#include <string>
#include <vector>

#include "referee/cli/arguments.h"
#include "referee/tournament/run.h"
#include "referee/tournament/standings.h"

namespace unoref {

// As text, or as the switch "json" or "csv" asks. The state takes no more
// results afterwards.
void PrintSummary(RunState& state, const std::string& folder,
                  const Arguments& arguments);

// Labelled lines for the size of the schedule, its format and the rules.
std::string DescribeSchedule(const Tournament& tournament);

std::string SummaryText(const RunState& state,
                        const std::vector<Standing>& standings,
                        const std::string& folder);

}  // namespace unoref

#endif  // REFEREE_CLI_SUMMARY_H_
