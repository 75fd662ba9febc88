#ifndef REPLAY_SITE_HTML_FILE_H_
#define REPLAY_SITE_HTML_FILE_H_

#include <ostream>

#include "absl/status/status.h"
#include "referee/log/folder.h"
#include "replay/story.h"

namespace unoref {

// One file with the viewer, and all that it would fetch for this match.
absl::Status WriteHtml(const Folder& folder, const Plan& plan, int match,
                       Viewpoint viewpoint, std::ostream& out);

}  // namespace unoref

#endif  // REPLAY_SITE_HTML_FILE_H_
