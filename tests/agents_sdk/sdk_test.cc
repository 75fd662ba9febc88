#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <future>
#include <stdexcept>

#include "agents_sdk/cpp/src/batch_reader.h"
#include "agents_sdk/cpp/src/outbox.h"
#include "agents_sdk/cpp/src/roster.h"
#include "referee/game/rules/notation.h"
#include "referee/play/wire/convert.h"
#include "tests/support/message_text.h"
#include "unoref/cards.h"

namespace unoref::sdk {
namespace {

using agent::v1::PlayResponse;

// Notes how many decisions it has made, and throws at the second.
class Counter final : public Bot {
 public:
  Answer Decide(const Decision& /*decision*/) override {
    if (++decisions_ == 2) throw std::runtime_error("oops");
    return {Action(), std::to_string(decisions_)};
  }

 private:
  int decisions_ = 0;
};

TEST(Sdk, EachMatchHasItsOwnBotAndAnExceptionCostsOneDecision) {
  const Author author = {nullptr, [] { return std::make_unique<Counter>(); }};
  Roster roster(author);
  const auto ask = [&](int match) {
    Decision decision;
    decision.set_match_id(match);
    return roster.Decide(decision).note;
  };
  EXPECT_EQ(ask(7), "1");
  EXPECT_EQ(ask(8), "1");
  EXPECT_EQ(ask(7), "Decide threw an exception: oops");
  Ending ending;
  ending.set_match_id(7);
  roster.Observe(ending);
  EXPECT_EQ(ask(7), "3");
  ending.set_match_over(true);
  roster.Observe(ending);
  EXPECT_EQ(ask(7), "1");
}

TEST(Sdk, EachDecisionIsReadWholeWithTheRulesAndNothingOfTheOneBefore) {
  agent::v1::PlayRequest request;
  request.mutable_rules()->set_target(7);
  request.add_endings()->set_round(3);
  request.add_decisions()->mutable_view()->add_hand(agent::v1::CARD_WILD);
  request.mutable_decisions(0)->add_legal();
  request.add_decisions()->mutable_view()->set_seat(1);
  // A later referee may add fields, such as this number in field 15.
  const std::string bytes = "\x78\x01" + request.SerializeAsString();
  BatchReader batch;
  EXPECT_FALSE(batch.Open(std::string_view(bytes).substr(0, bytes.size() - 1)));
  ASSERT_TRUE(batch.Open(bytes));
  EXPECT_EQ(batch.endings()[0].round(), 3);
  ASSERT_EQ(batch.decisions(), 2);
  EXPECT_EQ(batch.Read(0)->view().hand_size(), 1);
  EXPECT_EQ(MessageText(*batch.Read(1)),
            "view { seat: 1 } rules { target: 7 }");
}

TEST(Sdk, ABatchsAnswersGoInOneMessage) {
  std::vector<int> sizes;
  Outbox outbox(
      [&](const PlayResponse& response) {
        sizes.push_back(response.answers_size());
        return true;
      },
      std::chrono::hours(1));
  for (int id = 1; id <= 6; ++id) outbox.Add(id, Action(), id % 3 == 0);
  EXPECT_THAT(sizes, testing::ElementsAre(3, 3));
}

TEST(Sdk, AnAnswerIsNotHeldBackBehindADecisionThatNeverEnds) {
  std::promise<uint64_t> sent;
  Outbox outbox(
      [&](const PlayResponse& response) {
        sent.set_value(response.answers(0).id());
        return true;
      },
      std::chrono::microseconds(100));
  outbox.Add(5, Action(), /*last=*/false);
  std::future<uint64_t> id = sent.get_future();
  ASSERT_EQ(id.wait_for(std::chrono::minutes(5)), std::future_status::ready);
  EXPECT_EQ(id.get(), 5);
}

TEST(Sdk, ANoteIsCutAndMendedSoThatItsMessageCanBeDecoded) {
  agent::v1::DecideResponse response;
  FillResponse({Action(), "\xFF" + std::string(254, 'x') + "é"}, response);
  EXPECT_EQ(response.note(), "?" + std::string(254, 'x'));
}

TEST(Sdk, CardsMeanWhatTheyMeanToTheReferee) {
  for (const Card card : kDeck) {
    EXPECT_EQ(TextOf(card.code()), ToText(card));
    EXPECT_EQ(PointsOf(card.code()), card.points());
    EXPECT_EQ(ColourOf(card.code()), static_cast<int>(card.colour()));
  }
}

TEST(Sdk, ActionsAreWrittenAsInReplays) {
  for (const char* text :
       {"play R5 G5", "play W+4:G uno", "draw", "pass", "colour Y", "accept",
        "challenge", "catch", "cut B0", "catch cut RS uno"}) {
    Action action;
    ToWire(ParseAction(text), action);
    EXPECT_EQ(TextOf(action), text);
  }
}

}  // namespace
}  // namespace unoref::sdk
