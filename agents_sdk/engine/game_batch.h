// Many games that step together, and show themselves as arrays.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "absl/functional/function_ref.h"
#include "agents_sdk/engine/game.h"
#include "referee/platform/threads/thread_pool.h"
#include "unoref/engine_c.h"

namespace unoref::engine {

// By seat, and null for one that the caller answers for.
using Players = std::vector<BuiltinBot>;

// Reads "caller, careful".
absl::StatusOr<Players> ParsePlayers(absl::string_view text);

// What a game does never depends on the number of threads.
class GameBatch {
 public:
  GameBatch(const Rules& rules, Players players, int size, int threads);

  int size() const { return size_; }
  int seats() const { return static_cast<int>(players_.size()); }
  bool begun() const { return !slots_.empty(); }
  const Match& match(int index) const { return slots_[index].game.match(); }

  // `out` must be of this batch's size and seats.
  void Reset(const Keys& keys, const UnorefArrays& out);
  // It must have begun, and every number must be an action's.
  void Step(const int64_t* actions, const UnorefArrays& out);

 private:
  struct Slot {
    Game game;
    uint32_t deal;
  };

  Game NewGame(uint32_t deal) const;
  void PlayUntilCallerIsDue(Game& game) const;
  void PlayToFirstDecision(Slot& slot) const;
  void Show(int index, const UnorefArrays& out) const;
  void ForEachGame(absl::FunctionRef<void(int)> work);

  Rules rules_;
  Players players_;
  int size_;
  int threads_;
  Keys keys_ = {};
  std::vector<Slot> slots_;
  std::unique_ptr<ThreadPool> pool_;
};

}  // namespace unoref::engine
