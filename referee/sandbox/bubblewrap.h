// The walls of a sandbox: its namespaces, files and environment.
#ifndef REFEREE_SANDBOX_BUBBLEWRAP_H_
#define REFEREE_SANDBOX_BUBBLEWRAP_H_

#include <string>

#include "referee/sandbox/confines.h"
#include "referee/sandbox/inventory.h"
#include "referee/sandbox/program.h"

namespace unoref {

// The shell command that does a job of the agent's under bubblewrap and a
// keeper. `inventory` is of its folder, if it has one.
std::string BubblewrapCommand(const Program& program, Job job,
                              const Inventory& inventory);

}  // namespace unoref

#endif  // REFEREE_SANDBOX_BUBBLEWRAP_H_
