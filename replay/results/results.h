// Results as messages, from which all that is shown of them is rendered.
#pragma once

#include <vector>

#include "referee/play/tournament/run.h"
#include "referee/play/tournament/standings.h"
#include "unoref/report/v1/report.pb.h"
#include "unoref/service/v1/results.pb.h"

namespace unoref {

namespace api = ::unoref::service::v1;
using report::v1::Report;

// A rating to two decimal places.
double Rounded(double value);

// With no `standings` it has only the totals and the stages, and costs little.
Report MakeReport(const RunState& state,
                  const std::vector<Standing>& standings);

// The same, less what must wait for the end to be public.
Report MakePublicReport(const RunState& state,
                        const std::vector<Standing>& standings);

api::Match ToMessage(const Plan& plan, const MatchResult& result);

}  // namespace unoref
