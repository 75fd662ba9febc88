// The shared library, through the C++ SDK and through its C interface.
#include "unoref/engine.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_cat.h"
#include "referee/play/match/table.h"
#include "referee/play/wire/convert.h"
#include "tests/support/message_text.h"
#include "tests/support/wild_play.h"

namespace unoref {
namespace {

using ::testing::HasSubstr;

sdk::Game GameUnder(const Options& options, int fault_limit, int seats,
                    int deal) {
  return sdk::Game({.rules = absl::StrCat(DescribeOptions(options),
                                          ", fault_limit=", fault_limit),
                    .seats = seats,
                    .seed = "engine",
                    .deal = deal});
}

std::string AllBytes(const std::vector<wire::Event>& events) {
  std::string bytes;
  for (const wire::Event& event : events) {
    absl::StrAppend(&bytes, event.SerializeAsString(), "|");
  }
  return bytes;
}

class RoundRecorder final : public TableObserver {
 public:
  void OnEvent(const Table& /*table*/, const Event& event) override {
    if (event.kind == Event::Kind::kRoundBegan) events.clear();
    ToWire(event, events.emplace_back());
  }

  std::vector<wire::Event> events;
};

void PlayARoundAlike(Table& table, sdk::Game& game, Rng& rng) {
  while (!table.match().asked().empty()) {
    const Seat seat = table.match().asked().first();
    if (table.match().forfeited().contains(seat)) {
      table.Apply({{seat, table.StandIn(seat)}});
      continue;
    }
    const View view = table.match().round().view(seat);
    const sdk::Decision decision = game.decision();
    const absl::StatusOr<OwnedView> told = FromWire(decision);
    ASSERT_TRUE(told.ok() && told->board == view.board &&
                told->hand == view.hand && told->seat == seat);
    ASSERT_EQ(decision.seed(), table.seed(seat));
    Action action = WildAction(view, rng);
    if (action.kind == Action::Kind::kTimeout) action = {};
    wire::Action answer;
    ToWire(action, answer);
    ASSERT_EQ(game.Apply(answer), static_cast<int>(FindFault(view, action)));
    table.Apply({{seat, action}});
  }
}

TEST(Engine, AGameHasTheEventsOfTheSameGameUnderTheReferee) {
  int forfeits = 0;
  for (int deal = 1; deal <= 60 && !HasFailure(); ++deal) {
    SCOPED_TRACE(deal);
    Rng rng(deal);
    const ::unoref::Setup setup(RandomOptions(rng), 1 + rng.Below(30),
                                DeriveKeys(SecretFromSeed("engine"), ""));
    Fixture fixture = {deal, deal, {}};
    fixture.agents.resize(2 + rng.Below(9));
    RoundRecorder referee;
    Table table(setup, fixture, &referee);
    const Match& match = table.match();
    sdk::Game game =
        GameUnder(setup.options, setup.fault_limit, match.seats(), deal);
    while (true) {
      ASSERT_NO_FATAL_FAILURE(PlayARoundAlike(table, game, rng));
      ASSERT_EQ(AllBytes(game.events()), AllBytes(referee.events));
      ASSERT_EQ(game.status().over, match.over());
      if (match.over()) break;
      table.Deal();
      game.Deal();
    }
    for (const Seat seat : AllSeats(match.seats())) {
      EXPECT_EQ(game.status().scores[seat], match.score(seat));
      EXPECT_EQ(game.status().ranks[seat], match.Rank(seat));
    }
    forfeits += match.forfeited().size();
  }
  EXPECT_GT(forfeits, 10);
}

// Calls `check(game, decision, events)` at some decisions of random games.
template <typename Check>
void AtSomeDecisions(int games, Check check) {
  for (int deal = 1; deal <= games && !testing::Test::HasFailure(); ++deal) {
    SCOPED_TRACE(deal);
    Rng rng(deal);
    const Options options = RandomOptions(rng);
    sdk::Game game = GameUnder(options, 10, 2 + rng.Below(9), deal);
    PerSeat<std::vector<wire::Event>> heard;
    for (int step = 0; step < 300 && game.status().due >= 0; ++step) {
      const sdk::Decision decision = game.decision();
      std::vector<wire::Event>& events = heard[decision.view().seat()];
      sdk::Remember(decision, events);
      if (rng.Below(8) == 0) check(game, decision, events);
      const std::vector<wire::Action> legal = game.legal();
      ASSERT_EQ(game.Apply(rng.Below(4) == 0 ? legal[rng.Below(legal.size())]
                                             : game.Ask("random")),
                wire::FAULT_UNSPECIFIED);
    }
  }
}

std::string EveryView(const sdk::Game& game) {
  std::string text;
  for (const Seat seat : AllSeats(game.status().seats)) {
    text += MessageText(game.view(seat));
  }
  return text;
}

TEST(Engine, ASampleAgreesWithTheSeatAndNeverDependsOnTheHiddenCards) {
  int checks = 0;
  int reshuffled = 0;
  AtSomeDecisions(30, [&](const sdk::Game& game, const sdk::Decision& decision,
                          const std::vector<wire::Event>& events) {
    ASSERT_EQ(AllBytes(events), AllBytes(game.events(decision.view().seat())));
    const sdk::Sampler sampler(decision, events);
    EXPECT_TRUE(sampler.informed());
    const sdk::Game other_world = sampler.Sample(1);
    EXPECT_EQ(MessageText(other_world.decision().view()),
              MessageText(decision.view()));
    ++checks;
    reshuffled += EveryView(other_world) != EveryView(game) ? 1 : 0;

    sdk::Game here = sampler.Sample(2);
    sdk::Game there = sdk::Sampler(other_world.decision(), events).Sample(2);
    EXPECT_EQ(EveryView(here), EveryView(there));
    here.PlayOutRound("random");
    there.PlayOutRound("random");
    EXPECT_EQ(AllBytes(here.events()), AllBytes(there.events()));
  });
  EXPECT_GT(checks, 100);
  EXPECT_GT(reshuffled, checks * 9 / 10);
}

TEST(Engine, ABareDecisionIsSampledFromItsView) {
  sdk::Game game;
  for (int step = 0; step < 6; ++step) game.Apply(game.Ask());
  const sdk::Sampler sampler(game.decision());
  EXPECT_FALSE(sampler.informed());
  EXPECT_EQ(MessageText(sampler.Sample(1).decision().view()),
            MessageText(game.decision().view()));
}

TEST(Engine, ACopyGoesOnByItselfWithTheSameCards) {
  sdk::Game game({.rules = "party", .seats = 4});
  const std::string before = EveryView(game);
  sdk::Game copy = game;
  copy.PlayOutMatch("random");
  EXPECT_EQ(EveryView(game), before);
  game.PlayOutMatch("random");
  EXPECT_EQ(MessageText(game.ending(1)), MessageText(copy.ending(1)));
  EXPECT_TRUE(game.ending(1).match_over());
}

TEST(Engine, GoingOutIsWorthAWinAndEqualAnswersHaveEqualValues) {
  for (const char* scoring : {"winner_collects", "lowest_wins"}) {
    sdk::Game game({.rules = absl::StrCat("scoring=", scoring)});
    while (game.decision().view().hand_size() > 1 ||
           game.Ask().cards().empty()) {
      game.Apply(game.Ask());
    }
    const std::array answers = {game.Ask(), game.legal().back(),
                                game.legal().back()};
    const auto values = sdk::Sampler(game.decision()).Values(answers, 200, 1);
    EXPECT_EQ(values[0].wins, 1);
    EXPECT_LT(values[1].wins, 1);
    EXPECT_GT(values[0].points, 0);
    EXPECT_EQ(values[1].points, values[2].points);
  }
}

struct BatchArrays {
  BatchArrays(int games, int seats)
      : due(games),
        vectors(games * UNOREF_VECTOR_SIZE),
        masks(games * UNOREF_ACTION_COUNT),
        over(games),
        rewards(games * seats),
        all{games,        seats,       due.data(),    vectors.data(),
            masks.data(), over.data(), rewards.data()} {}

  std::vector<int32_t> due;
  std::vector<float> vectors;
  std::vector<uint8_t> masks;
  std::vector<uint8_t> over;
  std::vector<float> rewards;
  UnorefArrays all;
};

TEST(Engine, ABatchTakesAnyActionAndIsTheSameOnAnyNumberOfThreads) {
  const auto play = [](const Options& options, int threads) {
    const int64_t batch = unoref_batch_new(DescribeOptions(options).c_str(),
                                           "random,caller,caller", 7, threads);
    BatchArrays arrays(7, 3);
    EXPECT_EQ(unoref_batch_reset(batch, "1", &arrays.all), 0);
    Rng rng(1);
    std::vector<float> seen;
    for (int step = 0; step < 60; ++step) {
      std::array<int64_t, 7> actions;
      for (int64_t& action : actions) action = rng.Below(UNOREF_ACTION_COUNT);
      EXPECT_EQ(unoref_batch_step(batch, actions.data(), &arrays.all), 0);
      EXPECT_THAT(arrays.due, testing::Not(testing::Contains(0)));
      seen.insert(seen.end(), arrays.vectors.begin(), arrays.vectors.end());
      seen.insert(seen.end(), arrays.rewards.begin(), arrays.rewards.end());
    }
    EXPECT_EQ(unoref_free(batch), 0);
    return seen;
  };
  for (int seed = 1; seed <= 10; ++seed) {
    Rng rng(seed);
    const Options options = RandomOptions(rng);
    EXPECT_TRUE(play(options, 1) == play(options, 3)) << seed;
  }
}

void Refused(int64_t result, const char* message) {
  EXPECT_EQ(result, -1) << message;
  EXPECT_THAT(unoref_error(), HasSubstr(message));
}

TEST(Engine, AGameRefusesAWrongHandleSizeSeatOrAction) {
  Refused(unoref_game_new(nullptr, 2, "", 1), "rules is null");
  Refused(unoref_game_new("prty", 2, "", 1), "did you mean 'party'");
  Refused(unoref_game_new("cut=on, party", 2, "", 1), "must come first");
  Refused(unoref_game_new("fault_limit=0", 2, "", 1), "rules: fault_limit: ");
  Refused(unoref_game_new("", 11, "", 1), "seats is 11, not from 2 to 10");
  Refused(unoref_game_new("", 2, std::string(5000, 'x').c_str(), 1), "4096");
  Refused(unoref_game_new("", 2, "", int64_t{1} << 32), "deal is");

  const int64_t game = unoref_game_new("max_rounds=2", 2, "", 1);
  const void* message = nullptr;
  const auto decision = [&] {
    const int64_t size = unoref_game_decision(game, &message);
    return std::string(static_cast<const char*>(message), size);
  };
  const std::string before = decision();
  Refused(unoref_game_status(game, nullptr), "status is null");
  Refused(unoref_game_decision(game, nullptr), "message is null");
  Refused(unoref_game_view(game, 2, &message), "seat is 2, not from 0 to 1");
  Refused(unoref_game_ending(game, -1, &message), "seat is -1");
  Refused(unoref_game_events(game, -2, &message), "seat is -2");
  Refused(unoref_game_ask(game, "carefull", &message), "did you mean");
  Refused(unoref_game_play_out(game, nullptr, 0), "bot is null");
  Refused(unoref_game_apply(game, "", -1), "size is -1");
  Refused(unoref_game_apply(game, nullptr, 2), "message is null");
  Refused(unoref_game_apply(game, "\x08", 1), "action's encoding");
  Refused(unoref_game_apply(game, "\x08\x0B", 2), "action's kind");
  Refused(unoref_game_apply(game, "\x08\x01\x10\x1F", 4), "list of cards");
  Refused(unoref_game_deal(game), "the round is not over");
  Refused(unoref_sampler_sample(game, 0), "not the handle of an open sampler");
  EXPECT_EQ(decision(), before);

  EXPECT_EQ(unoref_game_play_out(game, "random", 0), 0);
  Refused(unoref_game_legal(game, &message), "the round is over");
  EXPECT_EQ(unoref_game_play_out(game, "random", 1), 0);
  Refused(unoref_game_apply(game, "\x08\x02", 2), "the match is over");
  Refused(unoref_game_deal(game), "the match is over");
  EXPECT_EQ(unoref_free(game), 0);
  for (const int64_t handle : {game, int64_t{0}, int64_t{-1}, game + 999}) {
    Refused(unoref_game_copy(handle), "not the handle of an open game");
    Refused(unoref_free(handle), "not an open handle");
  }
  EXPECT_THROW(sdk::Game({.seats = 1}), sdk::EngineError);
}

TEST(Engine, ASamplerRefusesAnImpossibleDecisionOrAWrongSize) {
  const auto make = [](const sdk::Decision& decision) {
    const std::string bytes = decision.SerializeAsString();
    return unoref_sampler_new(bytes.data(), std::ssize(bytes), 0);
  };
  const sdk::Decision real = sdk::Game().decision();
  sdk::Decision changed = real;
  changed.clear_rules();
  Refused(make(changed), "decision's `rules` is missing");
  changed = real;
  changed.mutable_view()->set_seat(2);
  Refused(make(changed), "view.seat");
  changed = real;
  for (int i = 0; i < 7; ++i)
    changed.mutable_view()->set_hand(i, wire::CARD_WILD);
  Refused(make(changed), "deck");

  const int64_t sampler = make(real);
  const std::string list = real.SerializeAsString();
  std::vector<UnorefValue> values(real.legal_size());
  const auto value = [&](int64_t size, int64_t playouts, int64_t count) {
    return unoref_sampler_values(sampler, list.data(), size, "random", playouts,
                                 0, values.data(), count);
  };
  Refused(value(0, 1, 0), "no answers");
  Refused(value(std::ssize(list), 0, real.legal_size()), "playouts is 0");
  Refused(value(std::ssize(list), 1, real.legal_size() - 1), "count is");
  EXPECT_EQ(value(std::ssize(list), 1, real.legal_size()), 0);
  EXPECT_EQ(unoref_free(sampler), 0);
}

TEST(Engine, ABatchRefusesAWrongSizeSeatOrAction) {
  Refused(unoref_batch_new("", "caller", 1, 1), "from 2 to 10 seats, not 1");
  Refused(unoref_batch_new("", "random,random", 1, 1), "caller has no seat");
  Refused(unoref_batch_new("", "caller,clever", 1, 1), "players: unknown");
  Refused(unoref_batch_new("", "caller,caller", 0, 1), "games is 0");
  Refused(unoref_batch_new("", "caller,caller", 1, 999), "threads is 999");

  const int64_t batch = unoref_batch_new("", "caller, random", 2, 1);
  BatchArrays arrays(2, 2);
  const std::array<int64_t, 2> actions = {64, 71};
  float* const vector = arrays.vectors.data();
  Refused(unoref_batch_step(batch, actions.data(), &arrays.all), "reset");
  Refused(unoref_batch_vector(batch, 0, 0, vector, 197), "reset");
  Refused(unoref_batch_reset(batch, "", nullptr), "arrays is null");
  EXPECT_EQ(unoref_batch_reset(batch, "", &arrays.all), 0);
  const std::vector<float> before = arrays.vectors;
  Refused(unoref_batch_step(batch, actions.data(), &arrays.all),
          "game 1: the action is 71, not from 0 to 70");
  Refused(unoref_batch_step(batch, nullptr, &arrays.all), "actions is null");
  Refused(unoref_batch_vector(batch, 2, 0, vector, 197), "game is 2");
  Refused(unoref_batch_vector(batch, 0, 2, vector, 197), "seat is 2");
  Refused(unoref_batch_vector(batch, 0, 0, vector, 196), "size is 196");
  EXPECT_EQ(unoref_batch_vector(batch, 0, 0, vector, 197), 0);
  EXPECT_EQ(arrays.vectors, before);
  arrays.all.masks = nullptr;
  Refused(unoref_batch_reset(batch, "", &arrays.all), "arrays.masks is null");
  arrays.all.games = 1;
  Refused(unoref_batch_reset(batch, "", &arrays.all), "games is 1, not 2");
  EXPECT_EQ(unoref_free(batch), 0);
}

TEST(Engine, ADamagedDecisionIsRefusedOrElsePlaysOut) {
  int taken = 0;
  int refused = 0;
  Rng rng(1);
  AtSomeDecisions(30, [&](const sdk::Game& /*game*/, sdk::Decision decision,
                          const std::vector<wire::Event>& events) {
    decision.mutable_events()->Assign(events.begin(), events.end());
    const std::string whole = decision.SerializeAsString();
    for (int attempt = 0; attempt < 20; ++attempt) {
      std::string bytes = whole;
      // The view comes first.
      const int span = rng.Below(2) == 0 ? 60 : bytes.size();
      char& byte = bytes[rng.Below(span)];
      byte = rng.Below(4) == 0 ? rng.Below(256) : byte + rng.Below(5) - 2;
      const int64_t sampler =
          unoref_sampler_new(bytes.data(), std::ssize(bytes), attempt % 2);
      ++(sampler < 0 ? refused : taken);
      if (sampler < 0) continue;
      const int64_t sample = unoref_sampler_sample(sampler, attempt);
      EXPECT_EQ(unoref_game_play_out(sample, "careful", 0), 0);
      EXPECT_EQ(unoref_free(sample) + unoref_free(sampler), 0);
    }
  });
  EXPECT_GT(taken, 500);
  EXPECT_GT(refused, 500);
}

TEST(Engine, AGameMayBeFreedWhileOtherThreadsUseIt) {
  const int64_t game = unoref_game_new("", 4, "", 1);
  const auto use = [game] {
    while (unoref_game_play_out(game, "random", 1) == 0) {
    }
    EXPECT_THAT(unoref_error(), HasSubstr("not the handle"));
  };
  const std::jthread first(use);
  const std::jthread second(use);
  for (UnorefStatus status = {}; status.over == 0;) {
    EXPECT_EQ(unoref_game_status(game, &status), 0);
  }
  EXPECT_EQ(unoref_free(game), 0);
}

}  // namespace
}  // namespace unoref
