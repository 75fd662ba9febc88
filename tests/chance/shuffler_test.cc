#include "referee/game/chance/shuffler.h"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "referee/game/rules/notation.h"
#include "referee/platform/system/random.h"

namespace unoref {
namespace {

std::string Shuffled(const Keys& keys, int deal, int round, int count,
                     Pile cards = kDeck) {
  Shuffler(keys, deal).Shuffle(round, count, absl::MakeSpan(cards));
  return ToText(cards);
}

TEST(Shuffler, EveryOrderOfFourCardsIsAboutAsLikely) {
  const Keys keys = DeriveKeys(SecretFromSeed("even"), "");
  const Pile cards = *ParseCards("R1 R2 R3 R4");
  std::map<std::string, int> counts;
  for (int deal = 1; deal <= 24'000; ++deal) {
    ++counts[Shuffled(keys, deal, 1, 0, cards)];
  }
  ASSERT_EQ(counts.size(), 24);
  double chi_squared = 0;
  for (const auto& [order, n] : counts)
    chi_squared += (n - 1e3) * (n - 1e3) / 1e3;
  EXPECT_LT(chi_squared, 49.7);  // The 99.9th percentile for 23 degrees.
}

TEST(Shuffler, TheSecretBeaconDealRoundAndCountEachChangeTheShuffle) {
  const Keys keys = DeriveKeys(SecretFromSeed("a"), "");
  const std::set<std::string> decks = {
      Shuffled(keys, 1, 1, 0),
      Shuffled(keys, 2, 1, 0),
      Shuffled(keys, 1, 2, 0),
      Shuffled(keys, 1, 1, 1),
      Shuffled(DeriveKeys(SecretFromSeed("b"), ""), 1, 1, 0),
      Shuffled(DeriveKeys(SecretFromSeed("a"), "beacon"), 1, 1, 0)};
  EXPECT_EQ(decks.size(), 6);
}

TEST(Shuffler, SeedsDoNotComeFromTheKeyOfTheCards) {
  const Keys keys = DeriveKeys(SecretFromSeed("a"), "");
  const Keys other_cards = {.cards = FreshSecret(), .seeds = keys.seeds};
  EXPECT_NE(keys.cards, keys.seeds);
  EXPECT_EQ(Shuffler(keys, 1).SeedsFor(1)[0].Peek(),
            Shuffler(other_cards, 1).SeedsFor(1)[0].Peek());
  EXPECT_NE(Shuffler(keys, 1).SeedsFor(1)[0].Peek(),
            Shuffler(keys, 1).SeedsFor(1)[1].Peek());
}

}  // namespace
}  // namespace unoref
