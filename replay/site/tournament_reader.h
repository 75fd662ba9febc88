// All that the pages read of a tournament, from a run folder or a database.
#pragma once

#include <memory>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "referee/play/log/folder.h"
#include "replay/results/match_list.h"
#include "replay/results/results.h"
#include "replay/transcript/json.h"
#include "unoref/service/v1/service.pb.h"

namespace unoref {

// May be called from any threads at once. It gives out no match until every
// match of that deal is over.
class TournamentReader {
 public:
  virtual ~TournamentReader() = default;

  // It holds the secret, so it is for replaying and not for showing.
  virtual const Plan& plan() const = 0;

  // As TournamentJson writes it.
  virtual absl::StatusOr<Json> Describe() = 0;

  // Up to `limit` matches with numbers above `after`, in bounded time.
  virtual absl::StatusOr<MatchPage> List(const MatchFilter& filter, int after,
                                         int limit) = 0;

  // A folder that has the match's frames, or NotFound.
  virtual absl::StatusOr<std::shared_ptr<const Folder>> FolderOf(int match) = 0;
};

// Answers the call, and the route.
absl::StatusOr<api::ListMatchesResponse> ListMatches(
    TournamentReader& reader, const api::ListMatchesRequest& request);

// What FolderOf says of a match that it does not give out.
inline absl::Status NoSuchMatch(int match) {
  return absl::NotFoundError(absl::StrCat(
      "there is no match ", match, " here, or its deal is still in play"));
}

}  // namespace unoref
