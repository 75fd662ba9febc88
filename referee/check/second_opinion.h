#ifndef REFEREE_CHECK_SECOND_OPINION_H_
#define REFEREE_CHECK_SECOND_OPINION_H_

#include <memory>
#include <ostream>
#include <string>

#include "referee/check/interview.h"
#include "replay/story.h"

namespace unoref {

// Puts each of a seat's recorded decisions to the agent `name`, and tells where
// it answers differently. The match goes on as it was recorded.
std::unique_ptr<Story> SecondOpinion(std::unique_ptr<Interview> interview,
                                     const std::string& name, Seat seat,
                                     bool json, std::ostream& out);

}  // namespace unoref

#endif  // REFEREE_CHECK_SECOND_OPINION_H_
