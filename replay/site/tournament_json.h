#ifndef REPLAY_SITE_TOURNAMENT_JSON_H_
#define REPLAY_SITE_TOURNAMENT_JSON_H_

#include <string>
#include <vector>

#include "referee/tournament/standings.h"
#include "referee/tournament/tournament.h"
#include "replay/json.h"

namespace unoref {

// The tournament's route (docs/routes.md). A run that is still loading has no
// `standings`.
Json TournamentJson(const std::string& id, const std::string& title,
                    const Tournament& tournament, const RunFile& file,
                    const std::vector<Standing>& standings);

}  // namespace unoref

#endif  // REPLAY_SITE_TOURNAMENT_JSON_H_
