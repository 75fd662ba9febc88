// Making errors, and the early returns that this version of Abseil lacks.
#pragma once

#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define RETURN_IF_ERROR(expression) \
  if (absl::Status error_ = (expression); !error_.ok()) return error_

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define UNOREF_PASTE_INNER(a, b) a##b
#define UNOREF_PASTE(a, b) UNOREF_PASTE_INNER(a, b)
#define UNOREF_ASSIGN_OR_RETURN(result, target, expression) \
  auto result = (expression);                               \
  if (!result.ok()) return result.status();                 \
  target = *std::move(result)
#define ASSIGN_OR_RETURN(target, expression) \
  UNOREF_ASSIGN_OR_RETURN(UNOREF_PASTE(result_, __LINE__), target, expression)
// NOLINTEND(bugprone-macro-parentheses)

namespace unoref {

// Puts the place of an error before its cause: "--seats: ...".
inline absl::Status At(absl::string_view place, const absl::Status& status) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(place, ": ", status.message())};
}

template <typename Value>
absl::StatusOr<Value> At(absl::string_view place,
                         absl::StatusOr<Value> result) {
  if (result.ok()) return result;
  return At(place, result.status());
}

// An error in what the user typed or supplied.
template <typename... Parts>
absl::Status BadInput(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

}  // namespace unoref
