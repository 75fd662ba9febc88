// The pages, and the routes of docs/routes.md.
#ifndef REPLAY_SITE_ROUTES_H_
#define REPLAY_SITE_ROUTES_H_

#include <functional>
#include <memory>
#include <string>

#include "replay/site/archive.h"
#include "replay/site/http.h"

namespace unoref {

struct Site {
  absl::StatusOr<HttpResponse> operator()(const HttpRequest& request) const;

  Json about;  // The route /api/site.
  std::function<absl::StatusOr<std::shared_ptr<Archive>>(const std::string& id)>
      find;
};

}  // namespace unoref

#endif  // REPLAY_SITE_ROUTES_H_
