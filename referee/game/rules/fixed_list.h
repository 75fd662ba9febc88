#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <initializer_list>

#include "absl/types/span.h"

namespace unoref {

// A vector of at most `kCapacity` items that never allocates and is trivially
// copyable.
template <typename T, int kCapacity>
class FixedList {
 public:
  static_assert(kCapacity < 256);
  using value_type = T;

  constexpr FixedList() = default;
  constexpr FixedList(std::initializer_list<T> items) {
    for (const T& item : items) push_back(item);
  }
  explicit FixedList(absl::Span<const T> items) : size_(items.size()) {
    assert(items.size() <= kCapacity);
    std::ranges::copy(items, items_.begin());
  }

  constexpr int size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr bool full() const { return size_ == kCapacity; }

  constexpr T* data() { return items_.data(); }
  constexpr T* begin() { return data(); }
  constexpr T* end() { return data() + size_; }
  constexpr const T* data() const { return items_.data(); }
  constexpr const T* begin() const { return data(); }
  constexpr const T* end() const { return data() + size_; }
  constexpr T& operator[](int index) { return items_[index]; }
  constexpr const T& operator[](int index) const { return items_[index]; }
  constexpr const T& back() const { return items_[size_ - 1]; }

  constexpr void clear() { size_ = 0; }
  // Any new items are for the caller to set.
  constexpr void resize(int size) {
    assert(size <= kCapacity);
    size_ = size;
  }
  constexpr void push_back(const T& item) {
    assert(!full());
    items_[size_++] = item;
  }
  constexpr T pop_back() {
    assert(!empty());
    return items_[--size_];
  }

  friend constexpr bool operator==(const FixedList& a, const FixedList& b) {
    return std::ranges::equal(a, b);
  }

 private:
  std::array<T, kCapacity> items_{};
  uint8_t size_ = 0;
};

}  // namespace unoref
