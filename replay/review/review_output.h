// A Review, for a terminal and as JSON.

#pragma once

#include <string>

#include "replay/review/review.h"
#include "replay/transcript/json.h"

namespace unoref {

// Each lists the `worst` so many mistakes. `folder` is the run's path, for the
// commands that show them.
std::string ReviewText(const Review& review, const Plan& plan,
                       const std::string& folder, int worst);
Json ReviewJson(const Review& review, const Plan& plan,
                const std::string& folder, int worst);

}  // namespace unoref
