#include "referee/cli/person/game_server.h"

#include <sodium.h>

#include <limits>

#include "absl/strings/match.h"
#include "referee/platform/status.h"
#include "referee/platform/system/interfaces.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "replay/site/folder_reader.h"
#include "replay/site/routes.h"

namespace unoref {
namespace {

// 80 bits are past guessing over a network, and can be typed into a phone.
constexpr size_t kTokenDigits = 20;

absl::StatusOr<int> RequiredNumber(const HttpRequest& request,
                                   const std::string& name) {
  if (request.Text(name).empty()) return BadInput(name, " is required");
  return request.Int(name, 0, std::numeric_limits<int>::max(), 0);
}

absl::StatusOr<Json> GameRoute(Game& game, const HttpRequest& request) {
  const std::string verb = request.path.size() == 3 ? request.path[2] : "";
  const bool changes = verb == "answer" || verb == "again" || verb == "stop";
  if (request.path.size() > 2 && !changes && verb != "hint")
    return absl::NotFoundError("there is no such route of a game");
  if (changes != request.is_post) {
    return absl::UnimplementedError(
        absl::StrCat("this route takes only ", changes ? "POST" : "GET"));
  }
  if (verb.empty()) {
    ASSIGN_OR_RETURN(
        const int from,
        request.Int("from", 0, std::numeric_limits<int>::max(), 0));
    return game.State(from);
  }
  ASSIGN_OR_RETURN(const int number, RequiredNumber(request, "game"));
  if (number != game.number())
    return absl::AbortedError("another game has begun");
  if (verb == "stop") {
    game.person().Leave();
  } else if (verb == "again") {
    RETURN_IF_ERROR(game.AskForAnother());
  } else {
    ASSIGN_OR_RETURN(const int moment, RequiredNumber(request, "moment"));
    if (verb == "hint") return game.Hint(moment);
    RETURN_IF_ERROR(game.Answer(moment, request.Text("answer")));
  }
  return Json::object();
}

}  // namespace

GameServer::GameServer() : token_(RandomId().substr(0, kTokenDigits)) {}

absl::StatusOr<std::unique_ptr<GameServer>> GameServer::Start(
    const HostAndPort& address, bool or_any_port) {
  std::unique_ptr<GameServer> server(new GameServer());
  // No route reads a body, but there is no POST without room for one.
  ASSIGN_OR_RETURN(
      server->http_,
      HttpServer::Start(
          {.address = address, .or_any_port = or_any_port, .max_body = 1},
          [&self = *server](const HttpRequest& request) {
            return self.Handle(request);
          }));
  return server;
}

// A browser sends a fragment to nobody, so the token is in no Referer or log.
std::vector<std::string> GameServer::Links() const {
  const std::string link = absl::StrCat(http_->url(), "/#/?token=", token_);
  constexpr absl::string_view kEverywhere = "http://0.0.0.0:";
  if (!absl::StartsWith(link, kEverywhere)) return {link};
  std::vector<std::string> links = NetworkHosts();
  links.insert(links.begin(), "127.0.0.1");
  for (std::string& host : links)
    host = absl::StrCat("http://", host, ":", link.substr(kEverywhere.size()));
  return links;
}

absl::StatusOr<std::shared_ptr<Game>> GameServer::Serve(
    const std::string& path) {
  const MutexLock lock(mutex_);
  ASSIGN_OR_RETURN(game_, Game::Open(path, game_ ? game_->number() + 1 : 1));
  return game_;
}

absl::StatusOr<HttpResponse> GameServer::Handle(
    const HttpRequest& request) const {
  const absl::StatusOr<std::shared_ptr<Game>> game = Admit(request);
  const std::vector<std::string>& path = request.path;
  if (path.size() >= 2 && path[0] == "api" && path[1] == "play") {
    RETURN_IF_ERROR(game.status());
    ASSIGN_OR_RETURN(const Json json, GameRoute(**game, request));
    return HttpResponse::Of(json);
  }
  const auto find = [&](const std::string& id)
      -> absl::StatusOr<std::shared_ptr<TournamentReader>> {
    RETURN_IF_ERROR(game.status());
    if (id == kLocalId) return (*game)->Reader();
    return absl::NotFoundError("there is no tournament " + Quoted(id));
  };
  Site site = {{{"tournament", kLocalId}, {"play", true}}, find};
  if (game.ok()) site.reviews = (*game)->reviews();
  return site(request);
}

// Another site's page can neither know the token nor send this header, so its
// Origin needs no check.
absl::StatusOr<std::shared_ptr<Game>> GameServer::Admit(
    const HttpRequest& request) const {
  const std::string wanted = "Bearer " + token_;
  const std::string& given = request.authorization;
  if (given.size() != wanted.size() ||
      sodium_memcmp(given.data(), wanted.data(), wanted.size()) != 0) {
    return absl::UnauthenticatedError(
        "to take this seat, open the whole link that unoref printed last");
  }
  const MutexLock lock(mutex_);
  if (game_) return game_;
  return absl::UnavailableError("the game has not begun");
}

}  // namespace unoref
