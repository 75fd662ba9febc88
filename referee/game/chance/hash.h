// BLAKE2b-256, the one hash of digests, chains, seals and keys.
#pragma once

#include <sodium/crypto_generichash_blake2b.h>

#include <array>
#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace unoref {

using Hash = std::array<uint8_t, 32>;

inline absl::string_view Bytes(const Hash& hash) {
  return {reinterpret_cast<const char*>(hash.data()), hash.size()};
}

std::string ToHex(const Hash& hash);
absl::StatusOr<Hash> ParseHash(absl::string_view hex);

// Copying a Hasher keeps its place.
class Hasher {
 public:
  // Begins with "unoref ", the purpose and a newline, so that no hash made for
  // one purpose can stand for another.
  explicit Hasher(absl::string_view purpose);

  Hasher& Add(absl::string_view bytes);
  Hasher& Add(const Hash& hash) { return Add(Bytes(hash)); }
  // As four bytes, little-endian.
  Hasher& AddNumber(uint32_t number);

  Hash Finish() const;

 private:
  crypto_generichash_blake2b_state state_;
};

}  // namespace unoref
