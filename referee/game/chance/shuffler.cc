#include "referee/game/chance/shuffler.h"

#include <sodium.h>

#include <array>
#include <utility>

namespace unoref {
namespace {

// Four blocks of ChaCha20's key stream (RFC 8439), as little-endian words. They
// are as quick to make as two, and nearly always enough for a whole deck.
template <typename Word>
using Chunk = std::array<Word, 256 / sizeof(Word)>;

template <typename Word>
Chunk<Word> KeyStream(const Hash& key, const std::array<int32_t, 3>& nonce,
                      int chunk) {
  Chunk<Word> words = {};
  auto* bytes = reinterpret_cast<uint8_t*>(words.data());
  crypto_stream_chacha20_ietf_xor_ic(
      bytes, bytes, sizeof words,
      reinterpret_cast<const uint8_t*>(nonce.data()), 4 * chunk, key.data());
  return words;
}

}  // namespace

// Fisher-Yates, with Lemire's unbiased choice: the high half of a product,
// unless the low half shows that the word is one of the uneven few.
void Shuffler::Shuffle(int round, int count, absl::Span<Card> cards) {
  Card* next = cards.data();
  uint32_t left = cards.size();
  for (int chunk = 0; left > 1; ++chunk) {
    for (const uint32_t word :
         KeyStream<uint16_t>(keys_.cards, {deal_, round, count}, chunk)) {
      const uint32_t product = word * left;
      const uint32_t low = product & 0xFFFF;
      if (low < left && low < 0x10000 % left) continue;
      std::swap(*next, next[product >> 16]);
      ++next;
      if (--left == 1) break;
    }
  }
}

PerSeat<Rng> Shuffler::SeedsFor(int round) const {
  const auto seeds = KeyStream<uint64_t>(keys_.seeds, {deal_, round, 0}, 0);
  PerSeat<Rng> rng;
  for (const Seat seat : AllSeats(kMaxSeats)) rng[seat] = Rng(seeds[seat]);
  return rng;
}

}  // namespace unoref
