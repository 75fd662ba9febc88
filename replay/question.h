// A decision as its seat was asked it, for showing to a bot's author.
#ifndef REPLAY_QUESTION_H_
#define REPLAY_QUESTION_H_

#include <string>
#include <vector>

#include "referee/rules/match.h"
#include "replay/json.h"

namespace unoref {

std::vector<std::string> LegalTexts(const View& view);

// `prompt`, `view` with the fields of the protocol's, `legal` and `bluff`.
Json QuestionJson(const Match& match, Seat seat);

// The same for a terminal, as rows of a label and its text.
std::vector<std::vector<std::string>> QuestionRows(const Match& match,
                                                   Seat seat);

}  // namespace unoref

#endif  // REPLAY_QUESTION_H_
