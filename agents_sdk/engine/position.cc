#include "agents_sdk/engine/position.h"

#include "absl/strings/str_cat.h"
#include "referee/game/bots/evaluator.h"
#include "referee/game/chance/dice.h"

namespace unoref::engine {
namespace {

void PlayOut(Round& round, BuiltinBot bot, SeatSet forfeited, Rng seeds,
             World world) {
  while (!round.over()) {
    const Seat seat = round.asked().first();
    const BuiltinBot player = forfeited.contains(seat) ? RandomAction : bot;
    round.Answer(seat, player(round.view(seat), seeds.Next()), world);
  }
}

}  // namespace

Game SampleGame(const Position& position, const Sampler& sampler,
                uint64_t seed) {
  Dice dice(seed);
  const Match match(sampler.Sample(dice), position.scores, position.forfeited,
                    position.round, position.fault_limit, sampler.dealer());
  return {match, position.fault_limit, position.seat,
          KeysOfSeed(absl::StrCat("sample ", seed))};
}

std::vector<UnorefValue> ValueAnswers(const Position& position,
                                      const Sampler& sampler,
                                      absl::Span<const Action> answers,
                                      BuiltinBot bot, int playouts,
                                      uint64_t seed) {
  std::vector<UnorefValue> values(answers.size());
  NoObserver observer;
  Rng seeds(seed);
  for (int playout = 0; playout < playouts; ++playout) {
    Dice dice(seeds.Next());
    const Round sample = sampler.Sample(dice);
    const Rng bot_seeds(seeds.Next());
    for (size_t i = 0; i < answers.size(); ++i) {
      Round round = sample;
      Dice chance = dice;
      round.Answer(position.seat, answers[i], {chance, observer});
      PlayOut(round, bot, position.forfeited, bot_seeds, {chance, observer});
      values[i].wins += round.winner() == position.seat ? 1 : 0;
      values[i].points += Evaluate(round).leads[position.seat];
    }
  }
  for (UnorefValue& value : values) {
    value.wins /= playouts;
    value.points /= playouts;
  }
  return values;
}

}  // namespace unoref::engine
