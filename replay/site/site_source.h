// What a static site is made from: a run folder, or a contest's export.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "referee/play/log/disk_folder.h"
#include "replay/site/tournament_reader.h"

namespace unoref {

struct SiteSource {
  struct Run {
    std::string id;
    std::shared_ptr<const DiskFolder> folder;
    std::shared_ptr<TournamentReader> reader;
  };

  // Reads only logs and contest.json, whatever else the folder holds.
  static absl::StatusOr<SiteSource> Open(const std::string& path);

  // The folder's own, and then those of a contest's late entries.
  std::vector<Run> runs;
  // The contest, its finals and its results. Null for a plain run folder.
  Json contest;
};

}  // namespace unoref
