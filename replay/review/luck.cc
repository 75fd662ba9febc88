#include "replay/review/luck.h"

#include <algorithm>
#include <cmath>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/evaluator.h"

namespace unoref {

namespace {

// How many other draws stand for all that could have come. Fewer add noise, but
// no bias. `expert` is the slower to look ahead with.
constexpr int kAlternatives = 48;
constexpr int kAlternativesWithExpert = 24;

class DrawWatcher final : public Observer {
 public:
  void OnEvent(const Event& event) override {
    drew = drew || event.kind == Event::Kind::kDrew;
  }

  bool drew = false;
};

// Plays on in each seat's style until the pile is next needed, and evaluates
// there, so that little is left to change between two draws. As far as the
// seats may choose otherwise, it evaluates the round as it is.
Prospects LookAhead(const Round& start, const PerSeat<Style>& styles) {
  Dice dice(0);
  DrawWatcher watcher;
  Round round = start;
  double trust = 1;
  while (!round.over()) {
    Round next = round;
    const View view = round.view(round.asked().first());
    const Style style = styles[view.seat];
    next.Answer(view.seat, (style.expert ? Expert : Careful)(view, 0),
                {dice, watcher});
    CloseWindows(next, {dice, watcher});
    if (watcher.drew) break;
    const CardSet playable = PlayableCards(view);
    if (playable.size() > 1 || !(playable & kBlackCards).empty() ||
        view.board.challengeable)
      trust *= style.agreement;
    round = next;
  }
  SeatSet careful;
  for (const Seat seat : AllSeats(start.board().seats)) {
    if (!styles[seat].expert) careful.insert(seat);
  }
  const Prospects ahead = Evaluate(round, careful);
  if (trust > 0.95 || start.board().prompt == Prompt::kWindow) return ahead;
  Prospects blend;
  blend.Add(trust, ahead);
  blend.Add(1 - trust, Evaluate(start, careful));
  return blend;
}

// Each seat's chance in the match between rounds, roughly, if all are equal.
PerSeat<double> ChancesAt(const Board& board, const PerSeat<double>& scores,
                          bool last_round) {
  const bool collects = board.options.scoring == Scoring::kWinnerCollects;
  const double top = *std::ranges::max_element(scores);
  const auto to_go = [&](double score) {
    return std::max(board.options.target - score, 0.0);
  };
  const auto merit = [&](double score) {
    if (collects && !last_round && to_go(top) > 0)
      return -0.25 * std::sqrt((to_go(score) + 30) / (board.seats - 1));
    const double spread = last_round ? 15 : 15 + 4.5 * std::sqrt(to_go(top));
    return (collects ? score - top : -score) / spread;
  };
  PerSeat<double> chances = {};
  double best = merit(scores[0]);
  for (const Seat seat : AllSeats(board.seats))
    best = std::max(best, merit(scores[seat]));
  double sum = 0;
  for (const Seat seat : AllSeats(board.seats))
    sum += chances[seat] = std::exp(merit(scores[seat]) - best);
  for (double& chance : chances) chance /= sum;
  return chances;
}

// The same in mid-round: the mean over who wins the round.
PerSeat<double> MatchChances(const Match& match, const Round& round,
                             const PerSeat<Style>& styles) {
  const Board& board = round.board();
  const Prospects prospects = LookAhead(round, styles);
  if (board.options.scoring == Scoring::kSingleRound) return prospects.wins;
  const bool last_round = round.number() == board.options.max_rounds;
  const double others = (board.seats - 1.0) / board.seats;
  double held = 0;
  PerSeat<double> scores = {};
  for (const Seat seat : AllSeats(board.seats)) {
    scores[seat] = match.score(seat);
    held += round.hidden().hands[seat].points();
  }
  // What all the seats together are likely to add.
  const double added = 0.25 * others * held + 25 * (board.seats - 1);
  if (board.options.scoring == Scoring::kLowestWins) {
    for (const Seat seat : AllSeats(board.seats))
      scores[seat] += added / board.seats - others * prospects.leads[seat];
    return ChancesAt(board, scores, last_round);
  }
  PerSeat<double> chances = {};
  for (const Seat winner : AllSeats(board.seats)) {
    const double share = prospects.wins[winner];
    const double points =
        added / board.seats + others * prospects.leads[winner];
    PerSeat<double> after = scores;
    after[winner] +=
        std::clamp((points + 0.1 * added) / (share + 0.1), 0.0, 10 * added);
    const PerSeat<double> then = ChancesAt(board, after, last_round);
    for (const Seat seat : AllSeats(board.seats))
      chances[seat] += share * then[seat];
  }
  return chances;
}

}  // namespace

void LuckMeter::OnEvent(const Table& /*table*/, const Event& event) {
  draws_.Hear(event);
}

void LuckMeter::OnInput(const Table& table, const Input& /*input*/) {
  const Match& match = table.match();
  if (!draws_.seats().empty()) {
    const auto add = [&](const Round& round, double weight) {
      const PerSeat<double> chances = MatchChances(match, round, styles_);
      for (const Seat seat : AllSeats(match.seats()))
        luck_[seat] += weight * chances[seat];
    };
    add(match.round(), 1);
    Dice dice((uint64_t{1} << 32) * table.fixture().match +
              table.event_count());
    const int count = std::ranges::any_of(styles_, &Style::expert)
                          ? kAlternativesWithExpert
                          : kAlternatives;
    for (int i = 0; i < count; ++i) {
      add(draws_.Alternative(match.round(), i, count, dice), -1.0 / count);
    }
  }
  draws_.Clear();
}

}  // namespace unoref
