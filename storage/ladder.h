#pragma once

#include "storage/database.h"

namespace unoref::storage {

// One side of the ladder's matches between two versions.
struct Pairing {
  std::string version;
  std::string opponent;
  int64_t matches = 0;
  int64_t wins = 0;
};

absl::Status AddToLadder(Transaction& t, const Pairing& pairing);

// Those between built-in bots and agents' latest versions.
absl::StatusOr<std::vector<Pairing>> ReadLadder(Transaction& t);

}  // namespace unoref::storage
