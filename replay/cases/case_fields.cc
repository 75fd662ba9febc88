#include "replay/cases/case_fields.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "referee/game/rules/notation.h"
#include "referee/platform/status.h"
#include "referee/platform/text/parse.h"

namespace unoref {
namespace {

constexpr int kMaxDepth = 4;
constexpr int kMaxKeys = 100;

absl::StatusOr<Json> ParseJson(absl::string_view line) {
  int keys = 0;
  bool too_big = false;
  const auto check = [&](int depth, Json::parse_event_t event, Json&) {
    if (event == Json::parse_event_t::key) ++keys;
    too_big = too_big || depth > kMaxDepth || keys > kMaxKeys;
    return !too_big;
  };
  try {
    Json json = Json::parse(line.begin(), line.end(), check);
    if (!too_big) return json;
    return BadInput("a case has at most ", kMaxKeys, " fields, nested at most ",
                    kMaxDepth, " deep");
  } catch (const Json::parse_error& error) {
    return BadInput("this is not JSON at column ", error.byte,
                    "; write each case as one object on one line");
  } catch (const Json::out_of_range&) {
    return BadInput("a number is too large");
  }
}

// Returns the object with its keys in their right spelling.
absl::StatusOr<Json> WithKnownKeys(Json json,
                                   absl::Span<const absl::string_view> keys) {
  if (!json.is_object()) return BadInput("expected a JSON object");
  Json known = Json::object();
  for (const auto& [key, value] : json.items()) {
    ASSIGN_OR_RETURN(const int index, ParseChoice("field", key, keys));
    if (!value.is_null()) known[std::string(keys[index])] = std::move(value);
  }
  return known;
}

std::string AsText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : Dump(value);
}

}  // namespace

absl::StatusOr<CaseFields> CaseFields::Parse(absl::string_view line) {
  ASSIGN_OR_RETURN(Json json, ParseJson(line));
  ASSIGN_OR_RETURN(
      json, WithKnownKeys(std::move(json),
                          {"name", "rules", "seats", "dealer", "deck", "hands",
                           "draw_pile", "discards", "colour", "direction",
                           "turn", "moves", "reshuffles", "expect"}));
  return CaseFields(std::move(json));
}

absl::StatusOr<std::string> CaseFields::Text(const char* field) const {
  if (!Has(field)) return "";
  if (json_[field].is_string()) return json_[field].get<std::string>();
  return BadInput(field, ": expected a string");
}

absl::StatusOr<std::vector<std::string>> CaseFields::Texts(
    const char* field) const {
  if (!Has(field)) return std::vector<std::string>();
  const Json& list = json_[field];
  if (list.is_array() && std::ranges::all_of(list, &Json::is_string)) {
    return list.get<std::vector<std::string>>();
  }
  return BadInput(field, ": expected a list of strings");
}

absl::StatusOr<Pile> CaseFields::Cards(const char* field) const {
  ASSIGN_OR_RETURN(const std::string text, Text(field));
  return At(field, ParseCards(text));
}

absl::StatusOr<int> CaseFields::Number(const char* field, int least, int most,
                                       std::optional<int> fallback) const {
  if (!Has(field) && fallback) return *fallback;
  if (!Has(field)) return BadInput(field, " is missing");
  return At(field, ParseInt(AsText(json_[field]), least, most));
}

absl::StatusOr<Options> CaseFields::Rules() const {
  if (!Has("rules")) return Options{};
  const Json& rules = json_["rules"];
  if (!rules.is_object()) {
    return BadInput(R"(rules: expected an object such as {"preset": "party"})");
  }
  Options options;
  for (const auto& [key, value] : rules.items()) {
    if (!absl::EqualsIgnoreCase(key, "preset")) continue;
    ASSIGN_OR_RETURN(options, Preset(AsText(value)));
  }
  for (const auto& [key, value] : rules.items()) {
    if (absl::EqualsIgnoreCase(key, "preset")) continue;
    RETURN_IF_ERROR(At("rules", SetOption(options, key, AsText(value))));
  }
  return options;
}

absl::StatusOr<Json> CaseFields::Expectations() const {
  if (!Has("expect")) return Json::object();
  ASSIGN_OR_RETURN(
      Json expect,
      At("expect",
         WithKnownKeys(json_["expect"],
                       {"hands", "top", "colour", "direction", "pending",
                        "draw_pile", "prompt", "asked", "winner", "points"})));
  for (const auto& [key, value] : expect.items()) {
    if (value.is_string()) {
      const std::string text(absl::StripAsciiWhitespace(AsText(value)));
      value = key == "prompt" ? absl::AsciiStrToLower(text)
                              : absl::AsciiStrToUpper(text);
    }
    if (key != "hands" || !value.is_array()) continue;
    for (Json& hand : value) {
      ASSIGN_OR_RETURN(const Pile cards,
                       At("expect: hands", ParseCards(AsText(hand))));
      hand = ToText(Hand(cards).sorted());
    }
  }
  return expect;
}

}  // namespace unoref
