// The walls of a sandbox: its namespaces, files and environment.
#pragma once

#include <string>

#include "referee/agents/sandbox/caps.h"
#include "referee/agents/sandbox/inventory.h"
#include "referee/agents/sandbox/program.h"

namespace unoref {

// The shell command that does a job of the agent's under bubblewrap and an
// init. `inventory` is of its folder, if it has one.
std::string BubblewrapCommand(const Program& program, Job job,
                              const Inventory& inventory);

}  // namespace unoref
