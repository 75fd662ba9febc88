#include "replay/site/http.h"

#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref {
namespace {

int StatusNumber(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kInvalidArgument:
      return 400;
    case absl::StatusCode::kUnauthenticated:
      return 401;
    case absl::StatusCode::kPermissionDenied:
      return 403;
    case absl::StatusCode::kNotFound:
      return 404;
    case absl::StatusCode::kUnimplemented:
      return 405;
    case absl::StatusCode::kAborted:
      return 409;
    case absl::StatusCode::kResourceExhausted:
      return 429;
    case absl::StatusCode::kFailedPrecondition:
    case absl::StatusCode::kUnavailable:
      return 503;
    default:
      return 500;
  }
}

}  // namespace

absl::StatusOr<int> HttpRequest::Int(const std::string& name, int least,
                                     int most, int fallback) const {
  if (Text(name).empty()) return fallback;
  return At(name, ParseInt(Text(name), least, most));
}

absl::StatusOr<bool> HttpRequest::Switch(const std::string& name) const {
  return Text(name).empty() ? false : At(name, ParseBool(Text(name)));
}

std::string HttpRequest::Text(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

HttpResponse HttpResponse::OfError(const absl::Status& error) {
  HttpResponse response = Of({{"error", std::string(error.message())}});
  response.status = StatusNumber(error);
  return response;
}

}  // namespace unoref
