// A match as an author steps it: with the referee's cards, seeds and stand-ins,
// but one seat due at a time, and no log.
#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "referee/game/bots/bots.h"
#include "referee/game/chance/shuffler.h"
#include "referee/game/rules/match.h"

namespace unoref::engine {

inline constexpr int kLargestFaultLimit = 1'000'000'000;

struct Rules {
  Options options = {};
  int fault_limit = 10;
};

// Reads a preset, changes to it or both: "party, target=200, fault_limit=3".
absl::StatusOr<Rules> ParseRules(absl::string_view text);

Keys KeysOfSeed(absl::string_view seed);

class Game final : private Chance, private Observer {
 public:
  enum class Events : uint8_t { kKeep, kDrop };

  // Deals the first round.
  Game(const Rules& rules, int seats, const Keys& keys, int deal,
       Events events);

  // Goes on from mid-play, where `seat` must be asked.
  Game(const Match& match, int fault_limit, Seat seat, const Keys& keys);

  const Match& match() const { return match_; }
  Rules rules() const { return {match_.round().board().options, fault_limit_}; }

  // kNoSeat once the round or the match is over.
  Seat due() const { return due_; }

  // These need a seat that is due.
  View view() const { return match_.round().view(due_); }
  uint32_t seed() const { return seeds_[due_].Peek(); }
  Action Ask(BuiltinBot bot) const { return bot(view(), seed()); }
  Fault Apply(const Action& action);

  // Call this when `match().needs_deal()`.
  void Deal();

  // The round's events. One borrows its cards until the game next changes.
  int event_count() const { return static_cast<int>(events_.size()); }
  Event event(int index) const;
  // How many of them there were when the seat last answered.
  int heard(Seat seat) const { return heard_[seat]; }

 private:
  struct KeptEvent {
    Event event;
    int first_card;
    int card_count;
  };

  void Shuffle(int round, int count, absl::Span<Card> cards) override;
  void OnEvent(const Event& event) override;
  Fault Answer(Seat seat, const Action& action);
  void FindDueSeat();

  Keys keys_;
  int deal_ = 1;
  int fault_limit_;
  Events keeps_ = Events::kKeep;
  Seat due_ = kNoSeat;
  PerSeat<Rng> seeds_;
  PerSeat<int> heard_ = {};
  std::vector<KeptEvent> events_;
  std::vector<Card> event_cards_;
  Match match_;
};

}  // namespace unoref::engine
