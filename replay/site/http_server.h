// An HTTP server. libmicrohttpd's types stop here.
//
// One thread reads and writes every connection, and others run the handler for
// requests that have wholly come. So a slow or idle client holds no thread.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "referee/platform/system/address.h"
#include "replay/site/http.h"

namespace unoref {

// Serves until it is destroyed.
class HttpServer {
 public:
  struct Settings {
    HostAndPort address;       // Port 0 picks a free one.
    bool or_any_port = false;  // If that one is taken.
    // On loopback, answers only requests that name this machine, so that no
    // other site's page can read it through DNS.
    bool guard_host = true;
    size_t max_body = 0;           // With 0, there is no POST.
    std::string certificate = {};  // These two, in PEM, turn TLS on.
    std::string key = {};
  };

  // `handler` is called from many threads.
  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(
      const Settings& settings, HttpHandler handler);
  virtual ~HttpServer() = default;

  virtual std::string url() const = 0;
};

}  // namespace unoref
