// The pages, and the routes of docs/routes.md.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "replay/site/http.h"
#include "replay/site/reviews.h"
#include "replay/site/tournament_reader.h"

namespace unoref {

struct Site {
  absl::StatusOr<HttpResponse> operator()(const HttpRequest& request) const;

  Json about;  // The route /api/site.
  std::function<absl::StatusOr<std::shared_ptr<TournamentReader>>(
      const std::string& id)>
      find;
  std::shared_ptr<Reviews> reviews = std::make_shared<Reviews>();
  std::string user = {};  // Who is asking, if that is known.
};

}  // namespace unoref
