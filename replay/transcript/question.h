// A decision as its seat was asked and answered it, for showing to people.
#pragma once

#include <string>
#include <vector>

#include "referee/game/rules/match.h"
#include "referee/play/match/table.h"
#include "replay/transcript/json.h"

namespace unoref {

// `prompt`, `view` with the fields of the protocol's, `legal` and `bluff`.
Json QuestionJson(const Match& match, Seat seat);

// The same for a terminal, as rows of a label and its text.
std::vector<std::vector<std::string>> QuestionRows(const Match& match,
                                                   Seat seat);

// `seat`, `legal`, `answer`, `think_ms`, and any `note` or `by_referee`.
Json AnswerJson(const Match& match, const Input& input);

// `fault`, which is its kind, and `reason`; or no fields for Fault::kNone.
Json FaultJson(Fault fault);

}  // namespace unoref
