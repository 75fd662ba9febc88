#ifndef REFEREE_CLI_TOURNAMENT_FILE_H_
#define REFEREE_CLI_TOURNAMENT_FILE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "referee/cli/arguments.h"

namespace unoref {

// Adds the keys of the file that the operand "file" names, if it names one.
// Each key is one of `flags`, and the command line wins.
absl::StatusOr<Arguments> WithTournamentFile(const Arguments& given,
                                             const std::vector<Flag>& flags);

}  // namespace unoref

#endif  // REFEREE_CLI_TOURNAMENT_FILE_H_
