#include "referee/game/rules/match.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace unoref {

using enum Event::Kind;

Match::Match(const Options& options, int seats, int fault_limit)
    : fault_limit_(fault_limit), round_(options, seats) {}

Match::Match(const Round& round, const PerSeat<int>& scores, SeatSet forfeited,
             int round_number, int fault_limit, Seat dealer)
    : fault_limit_(fault_limit),
      dealer_(dealer),
      forfeited_(forfeited),
      scores_(scores),
      round_(round.board(), round.hidden(), round_number) {}

void Match::Deal(World world) {
  const int number = round_.number() + 1;
  dealer_ = number == 1 ? DrawForDealer(world.chance) : (dealer_ + 1) % seats();
  Pile deck = kDeck;
  world.chance.Shuffle(number, 0, absl::MakeSpan(deck));
  round_.Deal(number, dealer_, deck, world);
}

// These shuffles are those of "round 0".
Seat Match::DrawForDealer(Chance& chance) const {
  SeatSet tied = AllSeats(seats());
  for (int count = 0; tied.size() > 1; ++count) {
    Pile deck = kDeck;
    chance.Shuffle(0, count, absl::MakeSpan(deck));
    const Card* next = deck.begin();
    int highest = -1;
    for (const Seat seat : std::exchange(tied, {})) {
      const Card card = *next++;
      const int value = card.number() ? card.points() : 0;
      if (value > highest) tied = {};
      highest = std::max(highest, value);
      if (value == highest) tied.insert(seat);
    }
  }
  return tied.first();
}

Fault Match::Answer(Seat seat, const Action& action, World world) {
  const bool settles_prompt = asked() == SeatSet{seat};
  Fault fault = Fault::kNone;
  if (action.kind == Action::Kind::kForfeit) {
    leaving_.insert(seat);
  } else {
    fault = round_.Answer(seat, action, world);
    if (fault != Fault::kNone && ++faults_[seat] == fault_limit_) {
      leaving_.insert(seat);
    }
  }
  if (settles_prompt && !leaving_.empty()) ForfeitLeavingSeats(world);
  if (round_.over() && !over_) ScoreRound(world);
  return fault;
}

void Match::ForfeitLeavingSeats(World world) {
  forfeited_ = forfeited_ | leaving_;
  for (const Seat seat : std::exchange(leaving_, {})) {
    forfeit_order_[seat] = forfeited_.size();
    world.observer.OnEvent({.kind = kForfeited, .seat = seat});
  }
  if (seats() - forfeited_.size() < 2) End(world);
}

void Match::ScoreRound(World world) {
  const Options& options = round_.board().options;
  const PerSeat<int> points = round_.Points();
  bool last = options.scoring == Scoring::kSingleRound ||
              round_.number() == options.max_rounds;
  for (Seat seat = 0; seat < seats(); ++seat) {
    if (points[seat] == 0) continue;
    scores_[seat] += points[seat];
    last = last || scores_[seat] >= options.target;
    world.observer.OnEvent(
        {.kind = kScored, .seat = seat, .number = points[seat]});
  }
  if (last) End(world);
}

void Match::End(World world) {
  over_ = true;
  for (Seat seat = 0; seat < seats(); ++seat) {
    world.observer.OnEvent(
        {.kind = kRanked, .seat = seat, .number = Rank(seat)});
  }
}

int Match::Rank(Seat seat) const {
  const Scoring scoring = round_.board().options.scoring;
  const auto merit = [&](Seat s) {
    if (forfeited_.contains(s)) return std::tuple(0, 0, +forfeit_order_[s]);
    const bool won = scoring == Scoring::kSingleRound && s == round_.winner();
    const int sign = scoring == Scoring::kWinnerCollects ? 1 : -1;
    return std::tuple(1, won ? 1 : 0, sign * scores_[s]);
  };
  int rank = 1;
  for (Seat other = 0; other < seats(); ++other) {
    if (merit(other) > merit(seat)) ++rank;
  }
  return rank;
}

}  // namespace unoref
