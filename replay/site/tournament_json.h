#ifndef REPLAY_SITE_TOURNAMENT_JSON_H_
#define REPLAY_SITE_TOURNAMENT_JSON_H_

#include <string>

#include "referee/tournament/tournament.h"
#include "replay/json.h"

namespace unoref {

// The tournament's route (docs/routes.md).
Json TournamentJson(const std::string& id, const std::string& title,
                    const Tournament& tournament, const RunFile& file,
                    bool loading);

}  // namespace unoref

#endif  // REPLAY_SITE_TOURNAMENT_JSON_H_
