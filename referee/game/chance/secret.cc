#include "referee/game/chance/secret.h"

namespace unoref {

Secret SecretFromSeed(absl::string_view seed) {
  return Hasher("seed").Add(seed).Finish();
}

Hash Commitment(const Secret& secret) {
  return Hasher("commitment").Add(secret).Finish();
}

Keys DeriveKeys(const Secret& secret, absl::string_view beacon) {
  return {.cards = Hasher("cards").Add(secret).Add(beacon).Finish(),
          .seeds = Hasher("seeds").Add(secret).Add(beacon).Finish()};
}

}  // namespace unoref
