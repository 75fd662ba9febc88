#pragma once

#include <string>

#include "replay/results/results.h"

namespace unoref {

// Whole points, with a sign.
std::string Elo(double rating);
std::string EloInterval(double low, double high);

// Labelled lines for the size of the schedule, its format and the rules.
std::string DescribeSchedule(const Tournament& tournament);

std::string SummaryText(const Report& report);

}  // namespace unoref
