#ifndef REPLAY_SUMMARY_TEXT_H_
#define REPLAY_SUMMARY_TEXT_H_

#include <string>
#include <vector>

#include "referee/tournament/standings.h"

namespace unoref {

// Whole points, with a sign.
std::string Elo(double rating);

// Labelled lines for the size of the schedule, its format and the rules.
std::string DescribeSchedule(const Tournament& tournament);

std::string SummaryText(const Tournament& tournament, const RunFile& file,
                        const std::vector<Standing>& standings);

}  // namespace unoref

#endif  // REPLAY_SUMMARY_TEXT_H_
