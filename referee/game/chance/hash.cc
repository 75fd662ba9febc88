#include "referee/game/chance/hash.h"

#include <sodium.h>

#include <bit>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "referee/platform/status.h"

namespace unoref {

static_assert(std::endian::native == std::endian::little,
              "hashes, shuffles and frames copy numbers as they lie in memory");

std::string ToHex(const Hash& hash) {
  return absl::BytesToHexString(Bytes(hash));
}

absl::StatusOr<Hash> ParseHash(absl::string_view hex) {
  hex = absl::StripAsciiWhitespace(hex);
  Hash hash;
  if (hex.size() != 2 * hash.size() ||
      sodium_hex2bin(hash.data(), hash.size(), hex.data(), hex.size(), nullptr,
                     nullptr, nullptr) != 0) {
    return BadInput("expected 64 hexadecimal digits");
  }
  return hash;
}

Hasher::Hasher(absl::string_view purpose) : state_() {
  // Also picks the fastest ChaCha20, whose keys all come from a Hasher.
  static const bool kReady = sodium_init() >= 0;
  if (!kReady) std::abort();
  crypto_generichash_blake2b_init(&state_, nullptr, 0, sizeof(Hash));
  Add("unoref ").Add(purpose).Add("\n");
}

Hasher& Hasher::Add(absl::string_view bytes) {
  crypto_generichash_blake2b_update(
      &state_, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  return *this;
}

Hasher& Hasher::AddNumber(uint32_t number) {
  return Add({reinterpret_cast<const char*>(&number), sizeof number});
}

Hash Hasher::Finish() const {
  crypto_generichash_blake2b_state state = state_;
  Hash hash;
  crypto_generichash_blake2b_final(&state, hash.data(), hash.size());
  return hash;
}

}  // namespace unoref
