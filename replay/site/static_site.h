// The pages, with the routes' answers as files. replay/web/app/files.ts reads
// them.
#pragma once

#include <cstdint>
#include <filesystem>

#include "replay/site/selection.h"
#include "replay/site/site_source.h"

namespace unoref {

inline constexpr int kMaxReplays = 100'000;

struct SiteTotals {
  int64_t matches = 0;  // Listed.
  int64_t replays = 0;
  int64_t files = 0;
  int64_t bytes = 0;
};

// `out` must be new or empty, and is left so after an error.
absl::StatusOr<SiteTotals> WriteStaticSite(const SiteSource& source,
                                           const Selection& selection,
                                           const std::filesystem::path& out);

}  // namespace unoref
