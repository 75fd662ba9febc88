#include "replay/audit/audit.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "referee/play/log/segment.h"
#include "tests/support/rig.h"

namespace unoref {
namespace {

using testing::HasSubstr;

// A small finished run with a fault in it, and the means to forge it.
class AuditTest : public testing::Test {
 protected:
  struct Record {
    int match;
    stored::MatchRecord record;
  };

  void Play(Contest contest) {
    contest.options = {
        .scoring = Scoring::kSingleRound, .hand_size = 3, .max_turns = 12};
    std::vector<FakeAgent> agents(contest.agents);
    agents[0].react = [seen = 0]() mutable {
      return Reaction{++seen == 1 ? Reaction::kAnswerNothing
                                  : Reaction::kAnswer};
    };
    FakeNetwork network(agents);
    RunState state = BeginRun(folder_, contest.ToHeader());
    ASSERT_EQ(Rig(folder_, state, network, {}, {1}).PlayToEnd(),
              absl::OkStatus());
    header_ = state.plan->header;
    ASSERT_EQ(ForEachFrame(folder_, 0,
                           [&](const Frame& frame) {
                             records_.push_back({frame.match, {}});
                             EXPECT_TRUE(records_.back().record.ParseFromString(
                                 std::string(frame.payload)));
                             return absl::OkStatus();
                           }),
              absl::OkStatus());
  }

  // Writes `header_` and `records_` with every checksum and hash made anew, and
  // returns the first problem.
  std::string Forge() {
    FragileFolder forged;
    std::map<int, Chain> chains;
    for (const auto& [match, record] : records_) {
      forged[SegmentName(SegmentOf(match))] +=
          chains.try_emplace(match, match)
              .first->second.Extend(record.SerializeAsString());
    }
    Hasher matches("matches");
    for (const auto& [match, chain] : chains) matches.Add(chain.last_hash());
    EXPECT_EQ(
        RunFile::Create(forged, header_)->RecordEnd(forged, matches.Finish()),
        absl::OkStatus());
    const absl::StatusOr<Audit> audit = AuditLog(forged, 1);
    return std::string(
        (audit.ok() ? FirstProblem(*audit) : audit.status()).message());
  }

  bool PassesAsComplete() {
    const absl::StatusOr<Audit> audit = AuditLog(folder_, 1);
    return audit.ok() && audit->complete();
  }

  FragileFolder folder_;
  stored::Header header_;
  std::vector<Record> records_;
};

TEST_F(AuditTest, NoChangeOfOneByteAndNoCutPassesAsComplete) {
  Play({});
  ASSERT_TRUE(PassesAsComplete());
  for (const std::string& name : {std::string(kRunFile), SegmentName(0)}) {
    const std::string sound = folder_[name];
    for (size_t at = 0; at < sound.size(); ++at) {
      for (const int value : {sound[at] ^ 1, sound[at] ^ 0x80, ~sound[at], 0}) {
        folder_[name] = sound;
        folder_[name][at] = static_cast<char>(value);
        EXPECT_EQ(PassesAsComplete(), folder_[name] == sound) << name << at;
      }
      folder_[name] = sound.substr(0, at);
      EXPECT_FALSE(PassesAsComplete()) << name << " cut at " << at;
    }
    folder_[name] = sound + '\0';
    EXPECT_FALSE(PassesAsComplete()) << name << " with a byte more";
    folder_[name] = sound;
  }
}

TEST_F(AuditTest, RewritingALogUnchangedIsNoProblem) {
  Play({});
  EXPECT_EQ(Forge(), "");
}

TEST_F(AuditTest, AChangedCardIsFoundAtItsEvent) {
  Play({});
  // After the tags of "round began" and "dealt" comes the first card.
  char& card = records_[1].record.mutable_events()->at(2);
  card = static_cast<char>(card == '\x91' ? 0x92 : 0x91);
  EXPECT_THAT(
      Forge(),
      HasSubstr("matches-00000.unolog, match 2, event 2: the log has 'seat"));
}

TEST_F(AuditTest, ADroppedPenaltyIsFound) {
  Play({});
  std::string fault;
  Pack({.kind = Event::Kind::kFaulted, .fault = Fault::kUnreadable}, fault);
  std::string& events = *records_[0].record.mutable_events();
  // The draw for it has a tag, a reason and a card.
  events.erase(events.find(fault) + fault.size(), 3);
  EXPECT_THAT(Forge(),
              testing::ContainsRegex(
                  "match 1, event .* give 'seat 0 draws .* for the fault'"));
}

TEST_F(AuditTest, ARemovedMatchIsFound) {
  Play({.matches = 4});
  records_.erase(records_.begin() + 1);
  EXPECT_THAT(Forge(), HasSubstr("match 2: it is missing"));
}

TEST_F(AuditTest, ARepeatedMatchIsFoundUnderAnyNumber) {
  Play({.matches = 4});
  records_.push_back(records_[0]);
  EXPECT_THAT(Forge(), HasSubstr("repeats a match that is over"));
  records_.back().match = 5;
  EXPECT_THAT(Forge(), HasSubstr("match 5: the schedule has no such match"));
  records_.pop_back();
  records_[2].record = records_[0].record;
  EXPECT_THAT(Forge(),
              HasSubstr("match 3: the log has agents 0, 1 on deal 1, but "
                        "the schedule has agents 0, 1 on deal 3"));
}

TEST_F(AuditTest, AChangedPairingIsFoundInEveryFormat) {
  for (const int format : {1, 2, 3, 4}) {
    folder_ = {};
    records_.clear();
    Play(
        {.agents = 4, .format = static_cast<stored::Schedule::Format>(format)});
    records_.back().record.mutable_agents()->SwapElements(0, 1);
    EXPECT_THAT(Forge(), HasSubstr("but the schedule has")) << format;
  }
}

TEST_F(AuditTest, AChangedSecretOrRuleIsFound) {
  Play({});
  const stored::Header sound = header_;
  header_.set_beacon("another");
  EXPECT_THAT(Forge(), HasSubstr("match 1, event "));
  header_ = sound;
  header_.mutable_rules(6)->set_value("2");  // illegal_move_penalty
  EXPECT_THAT(Forge(), HasSubstr("for the fault"));
}

TEST_F(AuditTest, AnInputOutOfTurnOrAfterTheEndIsFound) {
  Play({});
  Pack(Move{0, {.kind = Action::Kind::kDraw}},
       *records_[0].record.mutable_inputs());
  EXPECT_THAT(Forge(), HasSubstr("an input after the end"));
  records_[0].record.mutable_inputs()->at(0) ^= 1;
  EXPECT_THAT(Forge(), HasSubstr("is asked"));
}

TEST_F(AuditTest, AnUnknownVersionIsNoFailedCheck) {
  Play({});
  folder_[kRunFile][6] = 2;
  EXPECT_TRUE(absl::IsInvalidArgument(AuditLog(folder_, 1).status()));
  header_.set_rules_version(2);
  EXPECT_THAT(Forge(), HasSubstr("rules version 2"));
}

TEST_F(AuditTest, TheSealCoversNamesButTheDigestDoesNot) {
  FragileFolder other;
  stored::Header header = Contest().ToHeader();
  const RunState first = PlayBuiltin(folder_, header);
  header.mutable_agents(0)->set_name("renamed");
  const RunState second = PlayBuiltin(other, header);
  EXPECT_EQ(first.tournament->digest(), second.tournament->digest());
  EXPECT_NE(first.file.seal(), second.file.seal());
}

TEST_F(AuditTest, RecoveryRefusesDamageAndChangesNothing) {
  Play({});
  folder_[SegmentName(0)][20] ^= 1;
  const std::string damaged = folder_[SegmentName(0)];
  EXPECT_TRUE(
      absl::IsDataLoss(Recover(folder_, *AuditLog(folder_, 1)).status()));
  EXPECT_EQ(folder_[SegmentName(0)], damaged);
}

}  // namespace
}  // namespace unoref
