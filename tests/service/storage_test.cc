#include <gmock/gmock.h>

#include "storage/agents.h"
#include "storage/deletion.h"
#include "storage/outputs.h"
#include "storage/submissions.h"
#include "storage/users.h"
#include "tests/service/test_server.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;

storage::Version AddVersion(const TestDatabase& db, const std::string& name,
                            const std::string& owner) {
  return Must(db->Fetch(storage::AddVersion, storage::NewVersion{name, owner}));
}

TEST(Outputs, RivalsAndTheLadderCannotPushOutAnOwnersOutput) {
  const TestDatabase db;
  const storage::Version version = AddVersion(db, "bot", "ada");
  const auto play = [&](const std::string& owner) {
    std::string id = AddTournament(*db, Contest().ToHeader(), owner);
    Must(db->Transact([&](Transaction& t) {
      return storage::SetOutput(t, "bot", 1, id, "in " + id);
    }));
    return id;
  };
  const std::string own = play("ada");
  const std::string rivals = play("ben");
  std::string last;
  for (int i = 0; i < 24; ++i) last = play(i % 2 == 0 ? "ben" : "");

  const auto latest = Must(db->Fetch(storage::ReadLogs, version, "", false));
  EXPECT_EQ(latest.run_output(), "in " + last);
  EXPECT_EQ(latest.tournaments_size(), 1 + 10 + 10);
  EXPECT_EQ(
      Must(db->Fetch(storage::ReadLogs, version, own, false)).run_output(),
      "in " + own);
  EXPECT_TRUE(absl::IsNotFound(
      db->Fetch(storage::ReadLogs, version, rivals, false).status()));
}

TEST(Versions, TheNumberOfADeletedOneIsNeverUsedAgain) {
  const TestDatabase db;
  AddVersion(db, "bot", "ada");
  AddVersion(db, "bot", "ada");
  Must(db->Fetch(storage::DeleteVersion, "bot", 2));
  EXPECT_EQ(Must(db->Fetch(storage::FindVersion, "bot", 0)).spec(), "bot@1");
  Must(db->Fetch(storage::DeleteVersion, "bot", 1));
  EXPECT_EQ(Must(db->Fetch(storage::LockName, "bot")), "ada");
  Must(db->Transact(
      [](Transaction& t) { return storage::DeleteUser(t, "ada"); }));
  const storage::Version next = AddVersion(db, "bot", "ben");
  EXPECT_EQ(next.spec() + " " + next.about.owner(), "bot@3 ben");
}

TEST(Uploads, TheLimitIsForTheLastHour) {
  const TestDatabase db;
  const auto upload = [&](const char* user) {
    return Must(db->Fetch(storage::CountUpload, user, 2));
  };
  EXPECT_TRUE(upload("ada"));
  db.Advance(40min);
  EXPECT_TRUE(upload("ada"));
  EXPECT_FALSE(upload("ada"));
  EXPECT_TRUE(upload("ben"));
  db.Advance(21min);
  EXPECT_TRUE(upload("ada"));
  EXPECT_FALSE(upload("ada"));
}

TEST(Connections, ALentAgentIsOneServersUntilThatFallsSilent) {
  const TestDatabase db;
  const auto connect = [&](const char* server) {
    return Must(db->Fetch(storage::RenewConnection, "bot@1", server));
  };
  AddVersion(db, "bot", "ada");
  EXPECT_TRUE(connect("one"));
  EXPECT_FALSE(connect("two"));
  EXPECT_EQ(Must(db->Fetch(storage::FindVersion, "bot", 1)).server, "one");
  db.Advance(11s);
  EXPECT_EQ(Must(db->Fetch(storage::FindVersion, "bot", 1)).server, "");
  EXPECT_TRUE(connect("two"));
}

TEST(Expiry, TakesOnlyTheLaddersOldTournamentsThatAreOver) {
  const TestDatabase db;
  for (const char* owner : {"", "", "ada"})
    AddTournament(*db, Contest().ToHeader(), owner);
  db.Advance(49h);
  AddTournament(*db, Contest().ToHeader(), "");
  db.Sql("UPDATE tournaments SET state = 2 WHERE id <> 2");
  EXPECT_THAT(Must(db->Fetch(storage::ListExpired, 2)),
              testing::ElementsAre("1"));
  EXPECT_THAT(Must(db->Fetch(storage::ListExpired, 3)), testing::IsEmpty());
  EXPECT_THAT(Must(db->Fetch(storage::ListExpired, 0)), testing::IsEmpty());
}

}  // namespace
}  // namespace unoref
