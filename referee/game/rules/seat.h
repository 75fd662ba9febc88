#pragma once

#include <array>

#include "referee/game/rules/bit_set.h"

namespace unoref {

inline constexpr int kMinSeats = 2;
inline constexpr int kMaxSeats = 10;

// Seats count from 0. Clockwise, and "left", is the next higher seat.
using Seat = int;
inline constexpr Seat kNoSeat = -1;

using SeatSet = BitSet<Seat>;

constexpr SeatSet AllSeats(int seats) {
  return SeatSet::FromBits((uint64_t{1} << seats) - 1);
}

template <typename T>
using PerSeat = std::array<T, kMaxSeats>;

}  // namespace unoref
