#include "replay/site/tournament_reader.h"

#include "referee/platform/text/parse.h"
#include "replay/site/paging.h"

namespace unoref {

absl::StatusOr<api::ListMatchesResponse> ListMatches(
    TournamentReader& reader, const api::ListMatchesRequest& request) {
  const Plan& plan = reader.plan();
  ASSIGN_OR_RETURN(const int size, PageSize(request.page_size()));
  ASSIGN_OR_RETURN(const int after, PageNumber(request.page_token(), 0));
  MatchFilter filter = {.lost = request.lost(),
                        .faults = request.faults() || !request.fault().empty(),
                        .rated = request.rated()};
  if (!request.fault().empty()) {
    ASSIGN_OR_RETURN(
        const int kind,
        At("fault", ParseChoice("kind", request.fault(),
                                {"illegal", "timeout", "forfeit"})));
    filter.fault = static_cast<MatchFilter::FaultKind>(kind);
  }
  if (!request.agent().empty()) {
    ASSIGN_OR_RETURN(filter.agent,
                     At("agent", plan.FindAgent(request.agent())));
  } else if (filter.lost) {
    return BadInput("lost: it needs an agent");
  }
  if (!request.opponent().empty()) {
    ASSIGN_OR_RETURN(filter.opponent,
                     At("opponent", plan.FindAgent(request.opponent())));
  }
  ASSIGN_OR_RETURN(const MatchPage page, reader.List(filter, after, size));
  api::ListMatchesResponse response;
  for (const MatchResult& result : page.matches) {
    *response.add_matches() = ToMessage(plan, result);
  }
  if (page.next) response.set_next_page_token(absl::StrCat(*page.next));
  return response;
}

}  // namespace unoref
