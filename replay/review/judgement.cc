#include "replay/review/judgement.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace unoref {

namespace {

using Kind = Action::Kind;

// Whether two legal answers differ at most in their colour, their call of UNO
// and the order of the cards beneath the top one.
bool SameCards(const Action& a, const Action& b) {
  return a.kind == b.kind && Hand(a.cards) == Hand(b.cards) &&
         (a.cards.empty() || a.cards.back() == b.cards.back());
}

bool LaysBlack(const Action& action) {
  return action.lays_cards() && action.cards[0].black();
}

MistakeKind KindOfCard(Card played, Card better) {
  if (played.number() != better.number())
    return played.number() ? MistakeKind::kActionKept
                           : MistakeKind::kActionSpent;
  return played.colour() == better.colour() ? MistakeKind::kCard
                                            : MistakeKind::kColourLeft;
}

MistakeKind KindOfChoice(const View& view, const Action& played,
                         const Action& better) {
  if (FindFault(view, played) != Fault::kNone) return MistakeKind::kFault;
  if (view.board.prompt == Prompt::kWindow) {
    return played.catches() == better.catches() ? MistakeKind::kCut
                                                : MistakeKind::kMissedCatch;
  }
  if (played.kind == Kind::kChallenge || better.kind == Kind::kChallenge)
    return MistakeKind::kChallenge;
  if (LaysBlack(played) && played.cards[0] == kWildDrawFour && WouldBluff(view))
    return MistakeKind::kBluff;
  if (LaysBlack(played) != LaysBlack(better))
    return LaysBlack(played) ? MistakeKind::kWildSpent : MistakeKind::kWildKept;
  if (played.lays_cards() != better.lays_cards()) return MistakeKind::kDraw;
  if (played.cards.size() != better.cards.size()) return MistakeKind::kSeveral;
  return played.lays_cards()
             ? KindOfCard(played.cards.back(), better.cards.back())
             : MistakeKind::kCard;
}

}  // namespace

bool Judgement::IsMistake(int64_t decisions) const {
  if (cost.error == 0) return false;
  const double by_chance =
      std::erfc(cost.mean / cost.error / std::numbers::sqrt2) / 2;
  return by_chance * static_cast<double>(decisions) < 0.05;
}

Judgement Judge(const Position& position, absl::Span<const Action> ranked,
                const Action& played) {
  const View view = position.view();
  // The best way to lay the same cards.
  const auto* const same = std::ranges::find_if(
      ranked, [&](const Action& a) { return SameCards(a, played); });
  const bool legal =
      FindFault(view, played) == Fault::kNone && same != ranked.end();
  const bool uncalled = legal && same->uno && !played.uno;
  const bool flawless = legal && same->colour == played.colour && !uncalled;
  if (flawless && same == ranked.begin())
    return {.played = played, .better = played};

  std::vector<Action> answers = {played, ranked[0]};
  if (legal && !flawless && same != ranked.begin()) answers.push_back(*same);
  const std::vector<AnswerValue> values = MeasureAnswers(position, answers);
  const Estimate cost = values[1].gain;
  const double detail = legal && !flawless ? values.back().gain.mean : 0;
  return {
      .played = played,
      .better = ranked[0],
      .cost = cost,
      .parts = {{{KindOfChoice(view, played, ranked[0]), cost.mean - detail},
                 {uncalled ? MistakeKind::kMissedCall : MistakeKind::kColour,
                  detail}}}};
}

}  // namespace unoref
