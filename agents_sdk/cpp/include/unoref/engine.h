// The referee's engine, for bots that look ahead. engine_c.h, which this wraps,
// has each call's contract. Bad input throws an EngineError.
#ifndef UNOREF_ENGINE_H_
#define UNOREF_ENGINE_H_

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "unoref/agent.h"
#include "unoref/engine_c.h"

namespace unoref::sdk {

using Event = agent::v1::Event;
using View = agent::v1::View;
using Status = UnorefStatus;
using Value = UnorefValue;

class EngineError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace internal {

inline int64_t Checked(int64_t result) {
  if (result < 0) throw EngineError(unoref_error());
  return result;
}

template <typename Message, typename Call, typename... Arguments>
Message Receive(Call call, Arguments... arguments) {
  const void* bytes = nullptr;
  const int64_t size = Checked(call(arguments..., &bytes));
  Message message;
  if (!message.ParseFromArray(bytes, static_cast<int>(size))) {
    throw EngineError("the engine's message cannot be read");
  }
  return message;
}

class Handle {
 public:
  explicit Handle(int64_t result) : number_(Checked(result)) {}
  Handle(Handle&& other) noexcept : number_(std::exchange(other.number_, 0)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Handle() {
    if (number_ != 0) unoref_free(number_);
  }

  int64_t operator*() const { return number_; }

 private:
  int64_t number_;
};

}  // namespace internal

struct GameOptions {
  std::string rules = "classic";  // Or such as "party, target=200".
  int seats = 2;
  // The game is match number `deal` of `unoref run --seed SEED`.
  std::string seed = "0";
  int deal = 1;
};

// One match, with one seat due at a time. A copy has the same cards to come.
class Game {
 public:
  explicit Game(const GameOptions& options = {})
      : handle_(unoref_game_new(options.rules.c_str(), options.seats,
                                options.seed.c_str(), options.deal)) {}
  Game(const Game& other) : handle_(unoref_game_copy(*other.handle_)) {}
  Game(Game&&) noexcept = default;
  Game& operator=(Game other) {
    handle_ = std::move(other.handle_);
    return *this;
  }

  Status status() const {
    Status status;
    internal::Checked(unoref_game_status(*handle_, &status));
    return status;
  }

  Decision decision() const {
    return internal::Receive<Decision>(unoref_game_decision, *handle_);
  }

  // Those of the decision, and then the plays of several cards.
  std::vector<Action> legal() const {
    const auto list = internal::Receive<Decision>(unoref_game_legal, *handle_);
    return {list.legal().begin(), list.legal().end()};
  }

  View view(int seat) const {
    return internal::Receive<View>(unoref_game_view, *handle_, seat);
  }

  Ending ending(int seat) const {
    return internal::Receive<Ending>(unoref_game_ending, *handle_, seat);
  }

  // The round's so far, as a seat saw them. Seat -1 sees every card.
  std::vector<Event> events(int seat = -1) const {
    const auto all =
        internal::Receive<Ending>(unoref_game_events, *handle_, seat);
    return {all.events().begin(), all.events().end()};
  }

  Action Ask(const std::string& bot = "careful") const {
    return internal::Receive<Action>(unoref_game_ask, *handle_, bot.c_str());
  }

  agent::v1::Fault Apply(const Action& action) {
    const std::string bytes = action.SerializeAsString();
    return static_cast<agent::v1::Fault>(internal::Checked(
        unoref_game_apply(*handle_, bytes.data(), std::ssize(bytes))));
  }

  void Deal() { internal::Checked(unoref_game_deal(*handle_)); }

  void PlayOutRound(const std::string& bot = "careful") {
    internal::Checked(unoref_game_play_out(*handle_, bot.c_str(), 0));
  }

  void PlayOutMatch(const std::string& bot = "careful") {
    internal::Checked(unoref_game_play_out(*handle_, bot.c_str(), 1));
  }

 private:
  friend class Sampler;
  explicit Game(internal::Handle handle) : handle_(std::move(handle)) {}

  internal::Handle handle_;
};

// Keeps `events` as those of the round so far. Call it at every decision.
inline void Remember(const Decision& decision, std::vector<Event>& events) {
  if (decision.first_event() < std::ssize(events)) {
    events.resize(decision.first_event());
  }
  events.insert(events.end(), decision.events().begin(),
                decision.events().end());
}

// Makes games that agree with all that a seat knows.
class Sampler {
 public:
  // `events` are those of the round so far, or none for the decision's own.
  // With `infer`, samples favour the hands that explain the others' choices.
  explicit Sampler(Decision decision, std::span<const Event> events = {},
                   bool infer = false)
      : handle_(Make(decision, events, infer)) {}

  // Whether the events go back to the start of the round, and so are used.
  bool informed() const {
    return internal::Checked(unoref_sampler_informed(*handle_)) == 1;
  }

  Game Sample(uint64_t seed) const {
    return Game(internal::Handle(unoref_sampler_sample(*handle_, seed)));
  }

  // Tries each answer on the same samples, and plays each round out.
  std::vector<Value> Values(std::span<const Action> answers, int playouts,
                            uint64_t seed,
                            const std::string& bot = "careful") const {
    Decision list;
    for (const Action& answer : answers) *list.add_legal() = answer;
    const std::string bytes = list.SerializeAsString();
    std::vector<Value> values(answers.size());
    internal::Checked(unoref_sampler_values(
        *handle_, bytes.data(), std::ssize(bytes), bot.c_str(), playouts, seed,
        values.data(), std::ssize(values)));
    return values;
  }

 private:
  static int64_t Make(Decision& decision, std::span<const Event> events,
                      bool infer) {
    if (!events.empty()) decision.clear_events();
    for (const Event& event : events) *decision.add_events() = event;
    const std::string bytes = decision.SerializeAsString();
    return unoref_sampler_new(bytes.data(), std::ssize(bytes), infer ? 1 : 0);
  }

  internal::Handle handle_;
};

}  // namespace unoref::sdk

#endif  // UNOREF_ENGINE_H_
