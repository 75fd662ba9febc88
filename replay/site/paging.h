// How every list comes in pages, over gRPC and over HTTP.
#pragma once

#include <algorithm>
#include <limits>
#include <string>

#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"
#include "replay/site/http.h"

namespace unoref {

inline constexpr int kMaxPageSize = 500;
inline constexpr int kNoBound = std::numeric_limits<int>::max();

inline absl::StatusOr<int> PageSize(int given) {
  if (given < 0) return BadInput("page_size: it is negative");
  return given == 0 ? 50 : std::min(given, kMaxPageSize);
}

// A page token that is a number, or `fallback` if it is empty.
inline absl::StatusOr<int> PageNumber(const std::string& token, int fallback) {
  if (token.empty()) return fallback;
  if (const auto number = ParseInt(token, 0, kNoBound - 1000); number.ok())
    return number;
  return BadInput("page_token: it is not from this list");
}

// A list's request, with the page that a route's parameters ask for.
template <typename Request>
absl::StatusOr<Request> Paged(const HttpRequest& http) {
  Request request;
  ASSIGN_OR_RETURN(const int size, http.Int("page_size", 0, kMaxPageSize, 0));
  request.set_page_size(size);
  request.set_page_token(http.Text("page_token"));
  return request;
}

}  // namespace unoref
