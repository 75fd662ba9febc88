// A folder as it was at a git revision.

#pragma once

#include <string>

#include "absl/status/statusor.h"
namespace unoref {

struct Revision {
  std::string commit;  // In hexadecimal.
  std::string folder;  // A copy of what was committed, in the user's cache.
};

// Changes nothing in the repository. The copy keeps what was built in it, but
// any committed file is put back as it was. NotFound if there is no such
// revision.
absl::StatusOr<Revision> CheckOutRevision(const std::string& folder,
                                          const std::string& revision);

}  // namespace unoref
