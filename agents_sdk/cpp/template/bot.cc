// An UNO bot. It plays any card that fits: teach it to choose better.
#include <vector>

#include "unoref/agent.h"
#include "unoref/cards.h"

namespace sdk = unoref::sdk;

sdk::Answer Decide(const sdk::Decision& decision) {
  // decision.view() has your hand, the discards, the hand sizes and the scores.
  std::vector<const sdk::Action*> honest;
  std::vector<const sdk::Action*> plays;
  for (const sdk::Action& action : decision.legal()) {
    if (action.bluff()) continue;
    honest.push_back(&action);
    if (action.kind() == sdk::Action::KIND_PLAY) plays.push_back(&action);
  }
  if (plays.empty()) return *honest[0];
  // Take any randomness from the seed, and a run can be repeated exactly.
  return *plays[decision.seed() % plays.size()];
}

int main() { return sdk::Serve(Decide); }
