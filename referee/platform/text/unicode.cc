#include "referee/platform/text/unicode.h"

#include <utf8proc.h>

#include <cstdlib>

namespace unoref {
namespace {

// These reorder the text that follows them on a line.
bool IsDirectionOverride(utf8proc_int32_t code) {
  return (code >= 0x202A && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

Character FirstCharacter(absl::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       std::ssize(text), &code);
  if (size <= 0) return {};
  const utf8proc_category_t category = utf8proc_category(code);
  return {
      .size = static_cast<size_t>(size),
      .width = static_cast<size_t>(utf8proc_charwidth(code)),
      .valid = true,
      .printable =
          category != UTF8PROC_CATEGORY_CC && !IsDirectionOverride(code),
      .alphanumeric =
          category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL,
  };
}

std::string Folded(absl::string_view text) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text),
      &bytes,
      static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
  if (size < 0) return std::string(text);
  std::string folded(bytes, bytes + size);
  std::free(bytes);
  return folded;
}

size_t DisplayWidth(absl::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    width += character.width;
    text.remove_prefix(character.size);
  }
  return width;
}

absl::string_view Shortened(absl::string_view text, size_t bytes) {
  if (text.size() <= bytes) return text;
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

}  // namespace unoref
