#include "referee/cli/person/games.h"

#include <filesystem>
#include <iostream>
#include <thread>

#include "referee/cli/flags/command.h"
#include "referee/cli/local/new_run.h"
#include "referee/cli/local/play.h"
#include "referee/cli/person/game_server.h"
#include "referee/platform/system/cores.h"
#include "referee/platform/system/random.h"
#include "referee/platform/text/display.h"
#include "replay/audit/match_replay.h"
#include "replay/review/review_output.h"

namespace unoref {
namespace {

// Not that of `view`, at which the review's links on the terminal open.
constexpr int kGamePort = 8109;
constexpr int kMistakesInText = 3;
constexpr int kMistakesInJson = 100;

absl::StatusOr<std::unique_ptr<GameServer>> StartGameServer(
    const Arguments& arguments) {
  const bool lan = arguments.Switch("lan");
  if (lan && arguments.Has("http"))
    return BadInput("--lan and --http both say where to listen; give only one");
  ASSIGN_OR_RETURN(
      const HostAndPort address,
      arguments.Read("http", absl::StrCat(lan ? "0.0.0.0:" : "", kGamePort),
                     ParseListenAddress));
  return At("--http", GameServer::Start(address, !arguments.Has("http")));
}

std::string ScoresText(const Plan& plan, const Table& table) {
  const Match& match = table.match();
  std::vector<std::vector<std::string>> rows = {{"Rank", "Agent", "Score"}};
  for (int rank = 1; rank <= match.seats(); ++rank) {
    for (const Seat seat : AllSeats(match.seats())) {
      if (match.Rank(seat) != rank) continue;
      rows.push_back({absl::StrCat(rank),
                      plan.name(table.fixture().agents[seat]),
                      WithCommas(match.score(seat))});
    }
  }
  return FormatTable("rlr", rows);
}

// "game-2" after "game", or "" if the folders are named by their dates.
std::string NextFolder(const std::string& first) {
  if (first.empty()) return "";
  std::error_code error;
  const std::string stem = std::filesystem::proximate(
      std::filesystem::canonical(first, error), error);
  for (int number = 2;; ++number) {
    std::string path = absl::StrCat(stem, "-", number);
    if (!std::filesystem::exists(path, error)) return path;
  }
}

class Games {
 public:
  Games(GameServer& server, const Arguments& arguments)
      : server_(server), json_(arguments.Switch("json")) {}

  // Returns whether the person asks for another.
  absl::StatusOr<bool> PlayOne(DiskFolder& folder, RunState& state,
                               const std::vector<Spec>& specs) {
    ASSIGN_OR_RETURN(const auto game, server_.Serve(folder.path()));
    PrintLinks(folder.path());
    const absl::Status played =
        Play(folder, state, specs, {}, folder.path(), &game->person());
    if (absl::IsCancelled(played) && game->person().left()) {
      std::cerr << "Stopped. To go on: unoref resume "
                << Printable(ShellWord(folder.path())) << "\n";
      return false;
    }
    RETURN_IF_ERROR(played);
    RETURN_IF_ERROR(EndWithReview(*game, folder, *state.plan));
    while (!Interrupted() && !game->person().left()) {
      if (game->another_wanted()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    return false;
  }

  absl::StatusOr<bool> PlayNew(const stored::Header& header,
                               const std::string& path) {
    ASSIGN_OR_RETURN(NewRun run, NewRun::Make(header, path));
    absl::StatusOr<bool> another =
        PlayOne(run.made.folder(), run.state, run.specs);
    if (absl::IsInvalidArgument(another.status()) &&
        !run.state.tournament->complete())
      run.made.Discard();
    return another;
  }

  // The games after the first, which have its settings and new cards.
  absl::StatusOr<int> PlayMore(absl::StatusOr<bool> another,
                               stored::Header header,
                               const std::string& first_path) {
    while (another.value_or(false)) {
      header.set_secret(std::string(Bytes(FreshSecret())));
      std::cerr << "\n";
      another = PlayNew(header, NextFolder(first_path));
    }
    RETURN_IF_ERROR(another.status());
    return kDone;
  }

 private:
  void PrintLinks(const std::string& folder) const {
    const std::vector<std::string> links = server_.Links();
    if (json_) {
      std::cout << Dump({{"links", links}, {"folder", folder}}) << "\n";
    } else {
      std::cerr << "\nTo take your seat, open "
                << (links.size() > 1 ? "one of these" : "this")
                << " in a browser. Ctrl-C stops the game.\n";
      for (const std::string& link : links) std::cout << link << "\n";
    }
    std::cout.flush();
  }

  absl::Status EndWithReview(Game& game, const DiskFolder& folder,
                             const Plan& plan) const {
    ASSIGN_OR_RETURN(
        const Review review,
        ReviewAgent(folder, plan, {Person::kAgent, Game::kMatch, CoreCount()},
                    [](int /*matches*/) { return true; }));
    Json json = ReviewJson(review, plan, folder.path(), kMistakesInJson);
    if (json_) {
      std::cout << Dump(json) << "\n";
    } else {
      ASSIGN_OR_RETURN(const auto table,
                       ReplayMatch(folder, plan, Game::kMatch));
      std::cout << "\n"
                << ScoresText(plan, *table) << "\n"
                << ReviewText(review, plan, folder.path(), kMistakesInText);
      std::cerr << "\nPlay again from the page, or stop with Ctrl-C.\n";
    }
    std::cout.flush();
    game.End(std::move(json));
    return absl::OkStatus();
  }

  GameServer& server_;
  const bool json_;
};

}  // namespace

std::vector<Flag> GameAddressFlags() {
  return {
      {"lan", Flag::Type::kSwitch, "",
       "Serve a person's table to the local network too, as for a phone"},
      {"http", Flag::Type::kText, "ADDRESS", "HOST:PORT for a person's table",
       "127.0.0.1:8109, or else a free port"}};
}

absl::StatusOr<int> BeginGames(const stored::Header& header,
                               const Arguments& arguments) {
  RETURN_IF_ERROR(Plan::Make(header).status());
  ASSIGN_OR_RETURN(const std::string path, ReadOutFlag(arguments));
  SayUnusedByAgents(header, arguments);
  ASSIGN_OR_RETURN(const auto server, StartGameServer(arguments));
  Games games(*server, arguments);
  return games.PlayMore(games.PlayNew(header, path), header, path);
}

absl::StatusOr<int> ResumeGames(DiskFolder& folder, RunState& state,
                                const std::vector<Spec>& specs,
                                const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto server, StartGameServer(arguments));
  Games games(*server, arguments);
  return games.PlayMore(games.PlayOne(folder, state, specs), state.plan->header,
                        folder.path());
}

}  // namespace unoref
