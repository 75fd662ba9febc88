#include "referee/game/bots/card_odds.h"

#include <algorithm>

namespace unoref {
namespace {

// No choice rules a card out, since a seat may play in neither style.
constexpr float kLeastOdds = 1.0F / 256;
constexpr float kGreatestOdds = 256;

}  // namespace

CardOdds::CardOdds() {
  for (auto& odds : odds_) odds.fill(1);
}

PerStyle CardOdds::Of(Card card) const {
  return {odds_[0][static_cast<int>(card)], odds_[1][static_cast<int>(card)]};
}

PerStyle CardOdds::Read(const Tell& tell, const Tell::Tables& tables,
                        const Hand& unseen) {
  even_ = false;
  PerStyle fit;
  for (int style = 0; style < Tell::kStyles; ++style) {
    const Tell::Table& table = tables[style];
    float before = kLeastOdds;
    float after = kLeastOdds;
    for (const Card card : kColouredCards | kBlackCards) {
      float& odds = odds_[style][static_cast<int>(card)];
      before += odds * static_cast<float>(unseen.count(card));
      odds *= static_cast<float>(table[tell.IndexOf(card)]) /
              static_cast<float>(table[tell.neutral()]);
      after += odds * static_cast<float>(unseen.count(card));
    }
    const float scale = static_cast<float>(unseen.size()) / after;
    for (float& odds : odds_[style])
      odds = std::clamp(odds * scale, kLeastOdds, kGreatestOdds);
    fit[style] = after / before;
  }
  return fit;
}

void CardOdds::Blend(const CardOdds& other, const PerStyle& shares) {
  even_ = even_ && other.even_;
  for (int style = 0; style < Tell::kStyles; ++style) {
    for (size_t i = 0; i < odds_[style].size(); ++i)
      odds_[style][i] +=
          shares[style] * (other.odds_[style][i] - odds_[style][i]);
  }
}

}  // namespace unoref
