#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace unoref {

// A set of values that convert to and from the numbers 0 to 63. It iterates in
// ascending order.
template <typename T>
class BitSet {
 public:
  class Iterator {
   public:
    explicit constexpr Iterator(uint64_t bits) : bits_(bits) {}
    constexpr T operator*() const { return T(std::countr_zero(bits_)); }
    constexpr void operator++() { bits_ &= bits_ - 1; }
    bool operator==(const Iterator&) const = default;

   private:
    uint64_t bits_;
  };

  constexpr BitSet() = default;
  constexpr BitSet(std::initializer_list<T> members) {
    for (const T member : members) insert(member);
  }
  static constexpr BitSet FromBits(uint64_t bits) {
    BitSet set;
    set.bits_ = bits;
    return set;
  }

  constexpr uint64_t bits() const { return bits_; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr int size() const { return std::popcount(bits_); }
  constexpr bool contains(T member) const { return (bits_ & Bit(member)) != 0; }
  constexpr T first() const { return *begin(); }
  constexpr Iterator begin() const { return Iterator(bits_); }
  constexpr Iterator end() const { return Iterator(0); }

  constexpr void insert(T member) { bits_ |= Bit(member); }
  constexpr void erase(T member) { bits_ &= ~Bit(member); }

  constexpr BitSet operator|(BitSet other) const {
    return FromBits(bits_ | other.bits_);
  }
  constexpr BitSet operator&(BitSet other) const {
    return FromBits(bits_ & other.bits_);
  }
  constexpr BitSet operator-(BitSet other) const {
    return FromBits(bits_ & ~other.bits_);
  }
  bool operator==(const BitSet&) const = default;

 private:
  static constexpr uint64_t Bit(T member) {
    return uint64_t{1} << static_cast<int>(member);
  }

  uint64_t bits_ = 0;
};

}  // namespace unoref
