// Results as the messages of results.proto, from which `--json`, the routes and
// the service all take their fields.
#ifndef REPLAY_RESULTS_H_
#define REPLAY_RESULTS_H_

#include <vector>

#include "referee/log/run_file.h"
#include "referee/tournament/standings.h"
#include "unoref/service/v1/results.pb.h"

namespace unoref {

namespace api = ::unoref::service::v1;

// A rating to two decimal places.
double Rounded(double value);

api::Bracket BracketOf(const Tournament& tournament);

api::Summary Summarise(const Tournament& tournament, const RunFile& file,
                       const std::vector<Standing>& standings);

// The same, less what must wait for the end to be public.
api::Summary SummariseForAnybody(const Tournament& tournament,
                                 const RunFile& file,
                                 const std::vector<Standing>& standings);

api::Match ToMessage(const Plan& plan, const MatchResult& result);

}  // namespace unoref

#endif  // REPLAY_RESULTS_H_
