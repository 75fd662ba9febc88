// The files of an agent's folder, as its sandbox sees them.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"

namespace unoref {

// Its paths start from the folder. Links are listed, and never followed.
struct Inventory {
  struct Entry {
    mode_t mode = 0;
    int64_t size = 0;  // This and the time are 0 for a folder.
    int64_t modified_seconds = 0;
    int64_t modified_nanos = 0;
    bool operator==(const Entry&) const = default;
  };

  // Leaves out `hidden`, run folders, and the top level's `runs`, `.git` and
  // build stamp. A folder that is too big or unreadable is InvalidArgument.
  static absl::StatusOr<Inventory> Take(const std::string& folder,
                                        const std::set<std::string>& hidden);

  std::map<std::string, Entry> entries;  // A folder comes before its files.
  std::set<std::string> hidden_folders;  // Those that were there to leave out.
  int64_t size = 0;                      // In whole blocks.
};

}  // namespace unoref
