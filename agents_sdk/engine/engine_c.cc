// The C interface. Everything that comes in is checked here or in messages.cc,
// and no exception gets out.
#include "unoref/engine_c.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <limits>
#include <memory>
#include <string>
#include <utility>

#include "agents_sdk/engine/arrays.h"
#include "agents_sdk/engine/game_batch.h"
#include "agents_sdk/engine/handles.h"
#include "agents_sdk/engine/messages.h"

namespace unoref::engine {
namespace {

constexpr int kLongestText = 4096;
constexpr int kLargestMessage = 64 << 20;
constexpr int kMostPlayouts = 10'000'000;
constexpr int kMostGames = 65'536;
constexpr int kMostThreads = 256;
static_assert(UNOREF_MAX_SEATS == kMaxSeats);

using Result = absl::StatusOr<int64_t>;

template <typename Object>
struct Guarded {
  explicit Guarded(Object object) : object(std::move(object)) {}

  Mutex mutex;
  Object object ABSL_GUARDED_BY(mutex);
};

// It never changes, so threads share it without a lock.
struct Sampling {
  Position position;
  absl::StatusOr<Sampler> sampler;
};

auto& OpenHandles() {
  // Never destroyed, since a language may free its objects as the process ends.
  static auto* const handles =
      new Handles<Guarded<Game>, Sampling, Guarded<GameBatch>>;
  return *handles;
}

thread_local std::string last_error;
thread_local std::string last_message;

template <typename Body>
int64_t Call(Body body) {
  try {
    const Result result = body();
    if (result.ok()) return *result;
    last_error = std::string(result.status().message());
  } catch (const std::exception& error) {
    last_error = error.what();
  }
  return -1;
}

template <typename Object>
Result Open(Object object) {
  return OpenHandles().Add(
      std::make_shared<Guarded<Object>>(std::move(object)));
}

template <typename Object, typename Body>
int64_t CallLocked(int64_t handle, const char* noun, Body body) {
  return Call([&]() -> Result {
    ASSIGN_OR_RETURN(const auto found,
                     OpenHandles().Find<Guarded<Object>>(handle, noun));
    Guarded<Object>& guarded = *found;
    const MutexLock lock(guarded.mutex);
    return body(guarded.object);
  });
}

template <typename Body>
int64_t WithGame(int64_t handle, Body body) {
  return CallLocked<Game>(handle, "game", body);
}

template <typename Body>
int64_t WithSeatDue(int64_t handle, Body body) {
  return WithGame(handle, [&](Game& game) -> Result {
    if (game.due() != kNoSeat) return body(game);
    return BadInput("no seat is due: the ",
                    game.match().over() ? "match is over"
                                        : "round is over, so deal the next");
  });
}

template <typename Body>
int64_t WithSampling(int64_t handle, Body body) {
  return Call([&]() -> Result {
    ASSIGN_OR_RETURN(const auto found,
                     OpenHandles().Find<Sampling>(handle, "sampler"));
    return body(found->position, *found->sampler);
  });
}

template <typename Body>
int64_t WithBatch(int64_t handle, Body body) {
  return CallLocked<GameBatch>(handle, "batch", body);
}

absl::Status Given(const char* name, const void* pointer) {
  return pointer == nullptr ? BadInput(name, " is null") : absl::OkStatus();
}

absl::Status Within(const char* name, int64_t value, int least, int most) {
  if (least <= value && value <= most) return absl::OkStatus();
  if (least == most) return BadInput(name, " is ", value, ", not ", least);
  return BadInput(name, " is ", value, ", not from ", least, " to ", most);
}

absl::StatusOr<absl::string_view> TextAt(const char* name, const char* text) {
  RETURN_IF_ERROR(Given(name, text));
  const size_t size = strnlen(text, kLongestText + 1);
  if (size <= kLongestText) return absl::string_view(text, size);
  return BadInput(name, " has over ", kLongestText, " bytes");
}

template <typename Parse>
auto ParseAt(const char* name, const char* text, Parse parse)
    -> decltype(parse("")) {
  ASSIGN_OR_RETURN(const absl::string_view view, TextAt(name, text));
  return At(name, parse(view));
}

absl::StatusOr<absl::string_view> BytesAt(const void* bytes, int64_t size) {
  RETURN_IF_ERROR(Within("the message's size", size, 0, kLargestMessage));
  if (size == 0) return "";
  RETURN_IF_ERROR(Given("the message", bytes));
  return absl::string_view(static_cast<const char*>(bytes), size);
}

Result Send(std::string bytes, const void** message) {
  RETURN_IF_ERROR(Given("message", static_cast<const void*>(message)));
  last_message = std::move(bytes);
  *message = last_message.data();
  return std::ssize(last_message);
}

absl::Status CheckArrays(const GameBatch& batch, const UnorefArrays* arrays) {
  RETURN_IF_ERROR(Given("arrays", arrays));
  RETURN_IF_ERROR(
      Within("arrays.games", arrays->games, batch.size(), batch.size()));
  RETURN_IF_ERROR(
      Within("arrays.seats", arrays->seats, batch.seats(), batch.seats()));
  RETURN_IF_ERROR(Given("arrays.due", arrays->due));
  RETURN_IF_ERROR(Given("arrays.vectors", arrays->vectors));
  RETURN_IF_ERROR(Given("arrays.masks", arrays->masks));
  RETURN_IF_ERROR(Given("arrays.over", arrays->over));
  return Given("arrays.rewards", arrays->rewards);
}

absl::Status CheckBegun(const GameBatch& batch) {
  return batch.begun() ? absl::OkStatus() : BadInput("reset the batch first");
}

}  // namespace

// With C's linkage, these are the header's functions, whatever the namespace.
extern "C" {

int64_t unoref_version() { return UNOREF_ENGINE_VERSION; }

const char* unoref_error() { return last_error.c_str(); }

int64_t unoref_free(int64_t handle) {
  return Call([&]() -> Result {
    RETURN_IF_ERROR(OpenHandles().Free(handle));
    return 0;
  });
}

int64_t unoref_game_new(const char* rules, int64_t seats, const char* seed,
                        int64_t deal) {
  return Call([&]() -> Result {
    ASSIGN_OR_RETURN(const Rules read, ParseAt("rules", rules, ParseRules));
    RETURN_IF_ERROR(Within("seats", seats, kMinSeats, kMaxSeats));
    ASSIGN_OR_RETURN(const auto text, TextAt("seed", seed));
    RETURN_IF_ERROR(Within("deal", deal, 1, std::numeric_limits<int>::max()));
    return Open(Game(read, seats, KeysOfSeed(text), deal, Game::Events::kKeep));
  });
}

int64_t unoref_game_copy(int64_t game) { return WithGame(game, Open<Game>); }

int64_t unoref_game_status(int64_t game, UnorefStatus* status) {
  return WithGame(game, [&](const Game& found) -> Result {
    RETURN_IF_ERROR(Given("status", status));
    const Match& match = found.match();
    *status = {.seats = match.seats(),
               .due = found.due(),
               .round = match.round().number(),
               .winner = match.round().winner(),
               .over = match.over(),
               .scores = {},
               .ranks = {}};
    for (const Seat seat : AllSeats(match.seats())) {
      status->scores[seat] = match.score(seat);
      status->ranks[seat] = match.Rank(seat);
    }
    return 0;
  });
}

int64_t unoref_game_decision(int64_t game, const void** message) {
  return WithSeatDue(game, [&](const Game& found) {
    return Send(WriteDecision(found), message);
  });
}

int64_t unoref_game_legal(int64_t game, const void** message) {
  return WithSeatDue(game, [&](const Game& found) {
    return Send(WriteAnswers(found, AllLegalActions(found.view())), message);
  });
}

int64_t unoref_game_view(int64_t game, int64_t seat, const void** message) {
  return WithGame(game, [&](const Game& found) -> Result {
    RETURN_IF_ERROR(Within("seat", seat, 0, found.match().seats() - 1));
    return Send(WriteView(found, seat), message);
  });
}

int64_t unoref_game_ending(int64_t game, int64_t seat, const void** message) {
  return WithGame(game, [&](const Game& found) -> Result {
    RETURN_IF_ERROR(Within("seat", seat, 0, found.match().seats() - 1));
    return Send(WriteEnding(found, seat, found.heard(seat)), message);
  });
}

int64_t unoref_game_events(int64_t game, int64_t seat, const void** message) {
  return WithGame(game, [&](const Game& found) -> Result {
    RETURN_IF_ERROR(Within("seat", seat, kNoSeat, found.match().seats() - 1));
    return Send(WriteEnding(found, seat, 0), message);
  });
}

int64_t unoref_game_ask(int64_t game, const char* bot, const void** message) {
  return WithSeatDue(game, [&](const Game& found) -> Result {
    ASSIGN_OR_RETURN(const BuiltinBot player, ParseAt("bot", bot, FindBot));
    return Send(WriteAnswer(found, found.Ask(player)), message);
  });
}

int64_t unoref_game_apply(int64_t game, const void* action, int64_t size) {
  return WithSeatDue(game, [&](Game& found) -> Result {
    ASSIGN_OR_RETURN(const auto bytes, BytesAt(action, size));
    ASSIGN_OR_RETURN(const Action read, ReadAnswer(bytes));
    return static_cast<int>(found.Apply(read));
  });
}

int64_t unoref_game_deal(int64_t game) {
  return WithGame(game, [](Game& found) -> Result {
    if (found.match().over()) return BadInput("the match is over");
    if (!found.match().needs_deal()) return BadInput("the round is not over");
    found.Deal();
    return 0;
  });
}

int64_t unoref_game_play_out(int64_t game, const char* bot,
                             int64_t whole_match) {
  return WithGame(game, [&](Game& found) -> Result {
    ASSIGN_OR_RETURN(const BuiltinBot player, ParseAt("bot", bot, FindBot));
    while (true) {
      while (found.due() != kNoSeat) found.Apply(found.Ask(player));
      if (whole_match == 0 || found.match().over()) return 0;
      found.Deal();
    }
  });
}

int64_t unoref_sampler_new(const void* decision, int64_t size, int64_t infer) {
  return Call([&]() -> Result {
    ASSIGN_OR_RETURN(const auto bytes, BytesAt(decision, size));
    auto made = std::make_shared<Sampling>();
    ASSIGN_OR_RETURN(made->position, ReadDecision(bytes));
    made->sampler = Sampler::Make(made->position.view(),
                                  &*made->position.knowledge, infer != 0);
    RETURN_IF_ERROR(made->sampler.status());
    return OpenHandles().Add(std::move(made));
  });
}

int64_t unoref_sampler_informed(int64_t sampler) {
  return WithSampling(sampler,
                      [](const Position& /*position*/, const Sampler& found) {
                        return Result(found.informed() ? 1 : 0);
                      });
}

int64_t unoref_sampler_sample(int64_t sampler, uint64_t seed) {
  return WithSampling(sampler,
                      [&](const Position& position, const Sampler& found) {
                        return Open(SampleGame(position, found, seed));
                      });
}

int64_t unoref_sampler_values(int64_t sampler, const void* answers,
                              int64_t size, const char* bot, int64_t playouts,
                              uint64_t seed, UnorefValue* values,
                              int64_t count) {
  const auto value = [&](const Position& position,
                         const Sampler& found) -> Result {
    ASSIGN_OR_RETURN(const auto bytes, BytesAt(answers, size));
    ASSIGN_OR_RETURN(const auto actions, ReadAnswers(bytes));
    if (actions.empty()) return BadInput("there are no answers to try");
    ASSIGN_OR_RETURN(const BuiltinBot player, ParseAt("bot", bot, FindBot));
    RETURN_IF_ERROR(Within("playouts", playouts, 1, kMostPlayouts));
    RETURN_IF_ERROR(Within("count", count, actions.size(), actions.size()));
    RETURN_IF_ERROR(Given("values", values));
    std::ranges::copy(
        ValueAnswers(position, found, actions, player, playouts, seed), values);
    return 0;
  };
  return WithSampling(sampler, value);
}

int64_t unoref_batch_new(const char* rules, const char* players, int64_t games,
                         int64_t threads) {
  return Call([&]() -> Result {
    ASSIGN_OR_RETURN(const Rules read, ParseAt("rules", rules, ParseRules));
    ASSIGN_OR_RETURN(Players bots, ParseAt("players", players, ParsePlayers));
    RETURN_IF_ERROR(Within("games", games, 1, kMostGames));
    RETURN_IF_ERROR(Within("threads", threads, 1, kMostThreads));
    return Open(GameBatch(read, std::move(bots), games, threads));
  });
}

int64_t unoref_batch_reset(int64_t batch, const char* seed,
                           const UnorefArrays* arrays) {
  return WithBatch(batch, [&](GameBatch& found) -> Result {
    ASSIGN_OR_RETURN(const auto text, TextAt("seed", seed));
    RETURN_IF_ERROR(CheckArrays(found, arrays));
    found.Reset(KeysOfSeed(text), *arrays);
    return 0;
  });
}

int64_t unoref_batch_step(int64_t batch, const int64_t* actions,
                          const UnorefArrays* arrays) {
  return WithBatch(batch, [&](GameBatch& found) -> Result {
    RETURN_IF_ERROR(CheckBegun(found));
    RETURN_IF_ERROR(Given("actions", actions));
    RETURN_IF_ERROR(CheckArrays(found, arrays));
    for (int game = 0; game < found.size(); ++game) {
      if (actions[game] >= 0 && actions[game] < UNOREF_ACTION_COUNT) continue;
      return At(
          absl::StrCat("game ", game),
          Within("the action", actions[game], 0, UNOREF_ACTION_COUNT - 1));
    }
    found.Step(actions, *arrays);
    return 0;
  });
}

int64_t unoref_batch_vector(int64_t batch, int64_t game, int64_t seat,
                            float* vector, int64_t size) {
  return WithBatch(batch, [&](const GameBatch& found) -> Result {
    RETURN_IF_ERROR(CheckBegun(found));
    RETURN_IF_ERROR(Within("game", game, 0, found.size() - 1));
    RETURN_IF_ERROR(Within("seat", seat, 0, found.seats() - 1));
    RETURN_IF_ERROR(
        Within("size", size, UNOREF_VECTOR_SIZE, UNOREF_VECTOR_SIZE));
    RETURN_IF_ERROR(Given("vector", vector));
    WriteVector(found.match(game), seat, vector);
    return 0;
  });
}

}  // extern "C"

}  // namespace unoref::engine
