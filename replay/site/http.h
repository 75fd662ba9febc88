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
  absl::StatusOr<bool> Switch(const std::string& name) const;
  std::string Text(const std::string& name) const;

  std::vector<std::string> path;  // Split at its slashes.
  std::map<std::string, std::string> parameters;
  std::string authorization;
  // Only for a POST. It may be called once.
  std::function<absl::StatusOr<std::string>()> read_body;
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
  struct Settings {
    HostAndPort address;       // Port 0 picks a free one.
    bool or_any_port = false;  // If that one is taken.
    // On loopback, answers only requests that name this machine, so that no
    // other site's page can read it through DNS.
    bool guard_host = true;
    size_t max_body = 0;                // With 0, there is no POST.
    std::string certificate_file = {};  // These two turn TLS on.
    std::string key_file = {};
  };

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const Settings& settings, HttpHandler handler);
  virtual ~HttpServer() = default;

  virtual std::string url() const = 0;
};

}  // namespace unoref

#endif  // REPLAY_SITE_HTTP_H_
