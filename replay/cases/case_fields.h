// A case's JSON, read a field at a time. Each error names its field.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "replay/transcript/json.h"

namespace unoref {

class CaseFields {
 public:
  static absl::StatusOr<CaseFields> Parse(absl::string_view line);

  bool Has(const char* field) const { return json_.contains(field); }

  // A missing field is empty, or has its default.
  absl::StatusOr<std::string> Text(const char* field) const;
  absl::StatusOr<std::vector<std::string>> Texts(const char* field) const;
  absl::StatusOr<Pile> Cards(const char* field) const;
  absl::StatusOr<int> Number(const char* field, int least, int most,
                             std::optional<int> fallback) const;
  absl::StatusOr<Options> Rules() const;

  // In the spelling and order of a printed state.
  absl::StatusOr<Json> Expectations() const;

 private:
  explicit CaseFields(Json json) : json_(std::move(json)) {}

  Json json_;
};

}  // namespace unoref
