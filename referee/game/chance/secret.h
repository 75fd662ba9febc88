// A tournament's secret, and the keys that come from it.
#pragma once

#include "absl/strings/string_view.h"
#include "referee/game/chance/hash.h"

namespace unoref {

using Secret = Hash;

// For practice: anyone who knows the text knows the cards.
Secret SecretFromSeed(absl::string_view seed);

// Safe to publish before play, and binds the organiser to the secret.
Hash Commitment(const Secret& secret);

// Bots' seeds have a key of their own, so that they tell nothing of the cards.
struct Keys {
  Hash cards;
  Hash seeds;
};

Keys DeriveKeys(const Secret& secret, absl::string_view beacon);

}  // namespace unoref
