#ifndef REPLAY_SUMMARY_JSON_H_
#define REPLAY_SUMMARY_JSON_H_

#include <vector>

#include "referee/tournament/standings.h"
#include "replay/json.h"

namespace unoref {

// A rating to two decimal places.
double Rounded(double value);

// What `--json` prints of a run (docs/tournaments.md).
Json SummaryJson(const Tournament& tournament, const RunFile& file,
                 const std::vector<Standing>& standings);

}  // namespace unoref

#endif  // REPLAY_SUMMARY_JSON_H_
