#include "referee/chance/secret.h"

#include <sodium.h>

namespace unoref {

Secret FreshSecret() {
  Secret secret;
  randombytes_buf(secret.data(), secret.size());
  return secret;
}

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
