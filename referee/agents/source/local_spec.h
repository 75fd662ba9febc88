// A SPEC on one's own machine, where a folder may have a git revision and
// parameters: FOLDER[@REVISION][,NAME=VALUE]...

#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/agents/source/revision.h"
#include "referee/agents/source/spec.h"
namespace unoref {

// The parts of a SPEC that has more than a folder.
struct FolderVariant {
  // Nothing for any other SPEC. A folder's own name may have an `@` or a `,`,
  // so the longest that exists is the one.
  static std::optional<FolderVariant> Split(absl::string_view text,
                                            const std::string& directory);

  // Whether it is also the NAME@VERSION of a server's agent.
  bool could_be_version() const;

  std::string folder;  // Its whole path.
  std::optional<std::string> revision;
  std::vector<std::string> settings;  // Each should be NAME=VALUE.
};

// It asks git about each revision once.
class LocalSpecReader {
 public:
  // As ParseSpec. A `commit` takes the place of the revision in the text, which
  // may have come to mean another.
  absl::StatusOr<Spec> Read(absl::string_view text,
                            const std::string& directory,
                            const std::string& commit = "");

 private:
  absl::StatusOr<Spec> ReadRevision(const std::string& folder,
                                    const std::string& revision);

  std::map<std::pair<std::string, std::string>, Revision> revisions_;
};

}  // namespace unoref
