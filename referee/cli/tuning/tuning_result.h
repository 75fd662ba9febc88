// What a tuning says of itself: before, meanwhile and after.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "referee/play/tournament/tournament.h"
#include "replay/transcript/json.h"
namespace unoref {

struct TuningTotals {
  int64_t matches = 0;
  int64_t faults = 0;  // Of the tuned bot, with any values.
  std::chrono::microseconds played{0};
};

// Labelled lines, and the same as JSON.
std::string DescribeTuning(const stored::Header& header);
Json TuningPlanJson(const stored::Header& header);

// "depth=3 hold=0.5", for those that are tuned.
std::string TunedValues(const stored::Header& header,
                        const stored::Agent& agent);

// `confirmation` is the complete run of a ConfirmationHeader.
Json TuningResultJson(const stored::Header& header,
                      const Tournament& confirmation,
                      const TuningTotals& totals);
// From that JSON.
std::string TuningResultText(const stored::Header& header, const Json& result);

}  // namespace unoref
