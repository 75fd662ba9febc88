// What the table of commands tells a person, and a shell.
#pragma once

#include <string>
#include <vector>

#include "referee/cli/flags/command.h"

namespace unoref {

std::string ProgramHelp(const std::vector<CommandGroup>& groups);
std::string CommandHelp(const Command& command);

// What may stand in place of the last of the words after `unoref`: a line each,
// with a tab before any description. With none, a shell offers files.
std::string Completions(const std::vector<CommandGroup>& groups,
                        const std::vector<std::string>& words);

}  // namespace unoref
