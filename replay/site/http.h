// What a route is asked, and what it answers.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "replay/transcript/json.h"

namespace unoref {

struct HttpRequest {
  // A parameter, or `fallback` if it is missing.
  absl::StatusOr<int> Int(const std::string& name, int least, int most,
                          int fallback) const;
  absl::StatusOr<bool> Switch(const std::string& name) const;
  std::string Text(const std::string& name) const;

  std::vector<std::string> path;  // Split at its slashes.
  std::map<std::string, std::string> parameters;
  std::string authorization;
  bool is_post = false;
};

struct HttpResponse {
  static HttpResponse Of(const Json& json) {
    return {"application/json", Dump(json)};
  }

  // An error is sent as JSON, with a status to match.
  static HttpResponse OfError(const absl::Status& error);

  std::string type;
  std::string body;
  int status = 200;
  // Set this alone to accept a POST. Only then is its body kept, and this gives
  // the real answer once all of it has come.
  std::function<absl::StatusOr<HttpResponse>(std::string body)> take_body = {};
};

using HttpHandler =
    std::function<absl::StatusOr<HttpResponse>(const HttpRequest&)>;

}  // namespace unoref
