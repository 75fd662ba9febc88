#pragma once

#include "referee/service/server/service.h"
#include "replay/site/http.h"

namespace unoref {

// The pages and routes of `view`, and those that only a server has.
absl::StatusOr<HttpResponse> AnswerWeb(Service& service,
                                       const HttpRequest& http);

}  // namespace unoref
