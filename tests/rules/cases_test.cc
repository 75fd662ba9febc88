#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "replay/cases/judge.h"

namespace unoref {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

int JudgeAll(const std::string& name) {
  std::ifstream file(UNOREF_TESTS_DIR "/rules/cases/" + name);
  int count = 0;
  for (std::string line; std::getline(file, line);) {
    SCOPED_TRACE(name + ":" + std::to_string(++count));
    const absl::StatusOr<CaseResult> judgement = Judge(line);
    EXPECT_EQ(judgement.status(), absl::OkStatus());
    if (judgement.ok()) {
      EXPECT_THAT(judgement->differences, IsEmpty()) << judgement->name;
    }
  }
  return count;
}

TEST(Cases, EveryRulingHolds) { EXPECT_EQ(JudgeAll("named.jsonl"), 87); }

TEST(Cases, EveryGeneratedRoundHolds) {
  EXPECT_EQ(JudgeAll("generated.jsonl"), 400);
}

TEST(Cases, AWrongExpectationIsReported) {
  const auto judgement = Judge(
      R"({"hands": ["R5 G7", "B1"], "discards": "R9", "expect": {"top": "R5"}})");
  ASSERT_EQ(judgement.status(), absl::OkStatus());
  EXPECT_THAT(judgement->differences,
              ElementsAre(R"(top is "R9", but the case expects "R5")"));
}

TEST(Cases, LetterCaseSpacingAndCardOrderDoNotMatter) {
  const auto judgement = Judge(
      R"({"Rules": {"Preset": "PARTY", "multi-play": "True"}, )"
      R"("hands": ["w  r5 g5 b1", "b2"], "discards": "r9", )"
      R"("moves": [" 0  Play r5 G5 "], "expect": {"hands": ["W b1", "B2"]}})");
  ASSERT_EQ(judgement.status(), absl::OkStatus());
  EXPECT_THAT(judgement->differences, IsEmpty());
}

TEST(Cases, ACaseThatCannotBeJudgedNamesItsCause) {
  const std::string start = R"({"hands": ["R5 G7", "B1"], "discards": "R9", )";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"{", "not JSON at column 2"},
      {"[]", "expected a JSON object"},
      {R"({"seats": 1e999})", "too large"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "nested"},
      {R"({"hands": ["R5", "Z3"], "discards": "R9"})", "unknown card 'Z3'"},
      {R"({"hands": ["R5", ""], "discards": "R9"})", "seat 1 has none"},
      {R"({"hands": ["R5"], "discards": "R9"})", "2 to 10 hands"},
      {R"({"hands": ["R5", "R6"]})", "no top card"},
      {R"({"hands": ["R5", "R6"], "discards": "W"})", "needs a colour"},
      {R"({"seats": 2, "deck": "R1 R2 R3"})", "too few cards"},
      {R"({"rules": {"hand_size": 1}, "seats": 2, "deck": "R1 R2 W+4"})",
       "too few cards"},
      {start + R"("moves": ["1 draw"]})", "seat 1 is not asked"},
      {start + R"("moves": ["draw"]})", "begins with its seat"},
      {start + R"("moves": "0 draw"})", "a list of strings"},
      {start + R"("move": []})", "did you mean 'moves'"},
      {start + R"("turn": 2})", "turn: '2'"},
      {start + R"("rules": {"stacking": "all"}})", "off, draw_two, mixed"},
      {start + R"("deck": "R1"})", "not both"},
      {R"({"hands": ["G7", "B1"], "discards": "B4 R9", "reshuffles": ["B5"], )"
       R"("moves": ["0 draw"]})",
       "shuffled: B4"},
  };
  for (const auto& [line, cause] : cases) {
    EXPECT_THAT(std::string(Judge(line).status().message()), HasSubstr(cause))
        << line.substr(0, 200);
  }
}

}  // namespace
}  // namespace unoref
