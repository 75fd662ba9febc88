#include "agents_sdk/engine/game_batch.h"

#include <algorithm>
#include <future>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_split.h"
#include "agents_sdk/engine/arrays.h"
#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref::engine {
namespace {

// The share of the other seats that are behind, less the share that are ahead.
float Reward(const Match& match, Seat seat) {
  const int own = match.Rank(seat);
  int lead = 0;
  for (const Seat other : AllSeats(match.seats())) {
    const int rank = match.Rank(other);
    lead += (rank > own) - (rank < own);
  }
  return lead / (match.seats() - 1.0F);
}

}  // namespace

absl::StatusOr<Players> ParsePlayers(absl::string_view text) {
  Players players;
  for (const absl::string_view name : absl::StrSplit(text, ',')) {
    players.push_back(nullptr);
    if (ParseChoice("player", name, {"caller"}).ok()) continue;
    ASSIGN_OR_RETURN(players.back(), FindBot(name));
  }
  if (players.size() < kMinSeats || players.size() > kMaxSeats) {
    return BadInput("a game has from ", kMinSeats, " to ", kMaxSeats,
                    " seats, not ", players.size());
  }
  if (std::ranges::count(players, nullptr) == 0) {
    return BadInput("the caller has no seat");
  }
  return players;
}

GameBatch::GameBatch(const Rules& rules, Players players, int size, int threads)
    : rules_(rules),
      players_(std::move(players)),
      size_(size),
      threads_(std::min(threads, size)),
      pool_(std::make_unique<ThreadPool>(threads_ - 1)) {}

void GameBatch::Reset(const Keys& keys, const UnorefArrays& out) {
  keys_ = keys;
  slots_.clear();
  slots_.reserve(size_);
  for (uint32_t deal = 1; std::ssize(slots_) < size_; ++deal) {
    slots_.push_back({NewGame(deal), deal});
  }
  ForEachGame([&](int index) {
    PlayToFirstDecision(slots_[index]);
    Show(index, out);
  });
}

void GameBatch::Step(const int64_t* actions, const UnorefArrays& out) {
  ForEachGame([&](int index) {
    Game& game = slots_[index].game;
    if (game.match().over()) {
      PlayToFirstDecision(slots_[index]);
    } else {
      game.Apply(ActionOf(static_cast<int>(actions[index]), game.view()));
      PlayUntilCallerIsDue(game);
    }
    Show(index, out);
  });
}

Game GameBatch::NewGame(uint32_t deal) const {
  return {rules_, seats(), keys_, static_cast<int>(deal), Game::Events::kDrop};
}

void GameBatch::PlayUntilCallerIsDue(Game& game) const {
  while (!game.match().over()) {
    if (game.due() == kNoSeat) {
      game.Deal();
    } else if (const BuiltinBot bot = players_[game.due()]) {
      game.Apply(game.Ask(bot));
    } else {
      return;
    }
  }
}

// An episode needs a step, so this passes over a match in which the caller is
// never asked.
void GameBatch::PlayToFirstDecision(Slot& slot) const {
  PlayUntilCallerIsDue(slot.game);
  while (slot.game.match().over()) {
    slot.deal += size_;
    slot.game = NewGame(slot.deal);
    PlayUntilCallerIsDue(slot.game);
  }
}

void GameBatch::Show(int index, const UnorefArrays& out) const {
  const Game& game = slots_[index].game;
  const bool over = game.match().over();
  const Seat seat =
      over ? std::ranges::find(players_, nullptr) - players_.begin()
           : game.due();
  out.due[index] = seat;
  out.over[index] = over;
  WriteVector(game.match(), seat, out.vectors + index * UNOREF_VECTOR_SIZE);
  uint8_t* const mask = out.masks + index * UNOREF_ACTION_COUNT;
  std::fill_n(mask, UNOREF_ACTION_COUNT, 0);
  if (over) {
    // A policy needs something to choose from.
    mask[kPassNumber] = 1;
  } else {
    for (const Action& action : LegalActions(game.view())) {
      mask[NumberOf(action)] = 1;
    }
  }
  for (const Seat each : AllSeats(seats())) {
    out.rewards[index * seats() + each] = over ? Reward(game.match(), each) : 0;
  }
}

void GameBatch::ForEachGame(absl::FunctionRef<void(int)> work) {
  const auto do_share = [&](int thread) {
    const int end = size_ * (thread + 1) / threads_;
    for (int i = size_ * thread / threads_; i < end; ++i) work(i);
  };
  std::vector<std::future<void>> shares;
  // Also if a thread cannot be started, since the others use this frame.
  const absl::Cleanup wait = [&] {
    for (const std::future<void>& share : shares) share.wait();
  };
  for (int thread = 1; thread < threads_; ++thread) {
    const auto task = std::make_shared<std::packaged_task<void()>>(
        [&do_share, thread] { do_share(thread); });
    std::future<void> done = task->get_future();
    pool_->Add([task] { (*task)(); });
    shares.push_back(std::move(done));
  }
  do_share(0);
}

}  // namespace unoref::engine
