// The flags for what bots and workers may use.

#pragma once

#include <vector>

#include "referee/agents/source/spec.h"
#include "referee/cli/flags/arguments.h"
#include "referee/play/log/run_file.h"
namespace unoref {

Flag BotMemoryFlag();
Flag BotCoresFlag();
Flag BotSizeFlag();
Flag RuntimeFlag();

// A cap that is not given is 0, as in a header.
absl::StatusOr<Resources> ReadResources(const Arguments& arguments);

void SayCapsNeedSandbox(const Arguments& arguments);

// Those that a run began with.
Resources ResourcesOf(const stored::Header& header);

}  // namespace unoref
