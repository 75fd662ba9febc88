#pragma once

#include <ostream>

#include "absl/status/status.h"
#include "referee/play/log/folder.h"
#include "replay/transcript/transcript.h"

namespace unoref {

// One file with the viewer, and all that it would fetch for this match.
absl::Status WriteHtml(const Folder& folder, const Plan& plan, int match,
                       Viewpoint viewpoint, std::ostream& out);

}  // namespace unoref
