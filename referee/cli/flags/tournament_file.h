#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/flags/arguments.h"

namespace unoref {

// Adds the keys of the file that the operand "file" names, if it names one.
// Each key is one of `flags`, and the command line wins.
absl::StatusOr<Arguments> WithTournamentFile(const Arguments& given,
                                             const std::vector<Flag>& flags);

}  // namespace unoref
