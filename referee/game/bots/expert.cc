#include "referee/game/bots/expert.h"

#include <limits>

#include "referee/game/bots/bots.h"
#include "referee/game/bots/features.h"

namespace unoref {

namespace {

constexpr NeuralNetwork kPolicy = {{
#include "referee/game/bots/policy.inc"
}};

}  // namespace

void ForEachCandidate(const View& view,
                      absl::FunctionRef<void(const Action&)> visit) {
  for (const Action& action : LegalActions(view)) visit(action);
  ForEachPlayOfSeveral(view, [&](const Action& play) {
    int held = 0;
    for (const Card card : CardsOf(play.cards[0].rank()))
      held += view.hand.count(card);
    if (play.cards.size() == held) visit(play);
  });
}

Action BestAnswer(const NeuralNetwork& policy, const View& view) {
  // It always catches and cuts, and most other prompts leave no choice.
  const bool chooses = view.board.prompt == Prompt::kColour ||
                       view.board.challengeable || !PlayableCards(view).empty();
  if (view.board.prompt == Prompt::kWindow || !chooses) return Careful(view, 0);
  const AnswerFeatures features(view);
  Action best;
  int best_score = std::numeric_limits<int>::min();
  ForEachCandidate(view, [&](const Action& answer) {
    const int score = policy.Run(features.Of(answer))[0];
    if (score > best_score) best = answer;
    best_score = std::max(best_score, score);
  });
  return best;
}

Action Expert(const View& view, uint32_t /*seed*/) {
  return BestAnswer(kPolicy, view);
}

}  // namespace unoref
