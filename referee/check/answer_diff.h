#pragma once

#include <memory>
#include <optional>
#include <ostream>
#include <string>

#include "referee/check/standalone_agent.h"
#include "replay/transcript/transcript.h"

namespace unoref {

// Puts each of a seat's recorded decisions to the agent `name`, and tells where
// it answers differently. The match goes on as it was recorded. With `event`,
// it puts only the decision that came after so many events, and tells of it in
// any case.
std::unique_ptr<Transcript> AnswerDiff(std::unique_ptr<StandaloneAgent> agent,
                                       const std::string& name, Seat seat,
                                       std::optional<int64_t> event, bool json,
                                       std::ostream& out);

}  // namespace unoref
