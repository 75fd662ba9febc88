// Serves one game after another to whoever has its link (docs/play.md).
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "referee/cli/person/game.h"
#include "replay/site/http_server.h"

namespace unoref {

class GameServer {
 public:
  static absl::StatusOr<std::unique_ptr<GameServer>> Start(
      const HostAndPort& address, bool or_any_port);

  // One for each address at which it can be reached, with this machine's own
  // first.
  std::vector<std::string> Links() const;

  // The run in that folder takes the place of the last.
  absl::StatusOr<std::shared_ptr<Game>> Serve(const std::string& path);

 private:
  GameServer();
  absl::StatusOr<HttpResponse> Handle(const HttpRequest& request) const;
  absl::StatusOr<std::shared_ptr<Game>> Admit(const HttpRequest& request) const;

  const std::string token_;
  mutable Mutex mutex_;
  std::shared_ptr<Game> game_ ABSL_GUARDED_BY(mutex_);
  std::unique_ptr<HttpServer> http_;  // Last, as its threads use the rest.
};

}  // namespace unoref
