// The operating system's randomness.
#pragma once

#include <sodium.h>

#include <array>
#include <cstdint>
#include <string>

#include "absl/strings/escaping.h"

namespace unoref {

inline std::array<uint8_t, 32> FreshSecret() {
  std::array<uint8_t, 32> secret;
  randombytes_buf(secret.data(), secret.size());
  return secret;
}

// 32 hexadecimal digits that nobody can guess.
inline std::string RandomId() {
  return absl::BytesToHexString(
      {reinterpret_cast<const char*>(FreshSecret().data()), 16});
}

}  // namespace unoref
