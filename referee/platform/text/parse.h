// Reads the values that people type. An error gives the cause and the way out;
// the caller adds the place.
#pragma once

#include <chrono>
#include <cstdint>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"

namespace unoref {

// Returns the index of `text` in `choices`, ignoring letter case and the
// difference between `-` and `_`. `noun` says what is chosen, for the error,
// which suggests the nearest choice.
absl::StatusOr<int> ParseChoice(absl::string_view noun, absl::string_view text,
                                absl::Span<const absl::string_view> choices);

absl::StatusOr<int> ParseInt(absl::string_view text, int least, int most);
absl::StatusOr<double> ParseReal(absl::string_view text, int least, int most);
absl::StatusOr<bool> ParseBool(absl::string_view text);

// Reads a duration with its unit, from zero to one day.
absl::StatusOr<std::chrono::microseconds> ParseDuration(absl::string_view text);

// Reads "2027-03-01 17:00" with an offset or a zone such as Europe/Berlin after
// it. Returns RFC 3339 to the second, with the offset that then holds there.
absl::StatusOr<std::string> ParseDateTime(absl::string_view text);

// Whether it is one printable line of UTF-8, of at most so many bytes.
absl::Status CheckLine(absl::string_view text, size_t most);

// Drops a UTF-8 byte order mark. Text in UTF-16 is an error that says so.
absl::StatusOr<absl::string_view> WithoutByteOrderMark(absl::string_view text);

}  // namespace unoref
