// A small HTTP server. The library's types stop here.
#ifndef REPLAY_SITE_HTTP_H_
#define REPLAY_SITE_HTTP_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "referee/text/address.h"
#include "replay/json.h"

namespace unoref {

struct HttpRequest {
  // A parameter, or `fallback` if it is missing.
  absl::StatusOr<int> Int(const std::string& name, int least, int most,
                          int fallback) const;
  std::string Text(const std::string& name) const;

  std::vector<std::string> path;  // Split at its slashes.
  std::map<std::string, std::string> parameters;
};

struct HttpResponse {
  static HttpResponse Of(const Json& json) {
    return {"application/json", Dump(json)};
  }

  std::string type;
  std::string body;
};

// Called from many threads. An error is sent as JSON, with a status to match.
using HttpHandler =
    std::function<absl::StatusOr<HttpResponse>(const HttpRequest&)>;

// Serves until it is destroyed.
class HttpServer {
 public:
  // Port 0 picks a free one. On loopback it answers only requests that name
  // this machine, so that no other site's page can read it through DNS.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const HostAndPort& address, HttpHandler handler);
  virtual ~HttpServer() = default;

  virtual std::string url() const = 0;
};

}  // namespace unoref

#endif  // REPLAY_SITE_HTTP_H_
