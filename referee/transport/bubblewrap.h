// The walls of a sandbox: its namespaces, files and environment.
#ifndef REFEREE_TRANSPORT_BUBBLEWRAP_H_
#define REFEREE_TRANSPORT_BUBBLEWRAP_H_

#include <filesystem>
#include <string>
#include <vector>

#include "referee/transport/confines.h"
#include "referee/transport/inventory.h"
#include "referee/transport/spec.h"

namespace unoref {

// The shell command that does a job of the agent's under bubblewrap and a
// keeper. `inventory` is of its folder, if it has one.
std::string BubblewrapCommand(const Spec& spec, Job job,
                              const Inventory& inventory);

// This program, then the folders of its SDKs. A sandbox has them at
// the same paths.
std::vector<std::filesystem::path> OwnFiles();

// Goes by the names alone.
bool IsWithin(const std::filesystem::path& path,
              const std::filesystem::path& folder);

}  // namespace unoref

#endif  // REFEREE_TRANSPORT_BUBBLEWRAP_H_
