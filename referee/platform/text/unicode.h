// UTF-8 text as characters, whatever the user's locale.
#pragma once

#include <cstddef>
#include <string>

#include "absl/strings/string_view.h"

namespace unoref {

struct Character {
  size_t size = 1;  // In bytes. A byte that is not UTF-8 stands alone.
  size_t width = 0;
  bool valid = false;
  bool printable = false;
  bool alphanumeric = false;  // With the marks that scripts write on letters.
};

// `text` must not be empty.
Character FirstCharacter(absl::string_view text);

// The same for texts that differ only in letter case, or in how accents are
// encoded.
std::string Folded(absl::string_view text);

// The columns that `text` takes in a terminal.
size_t DisplayWidth(absl::string_view text);

// The longest start of `text` that fits in `bytes` and splits no character.
absl::string_view Shortened(absl::string_view text, size_t bytes);

}  // namespace unoref
