#include <gmock/gmock.h>

#include <csignal>
#include <latch>
#include <thread>

#include "absl/cleanup/cleanup.h"
#include "tests/service/test_database.h"

namespace unoref {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

absl::Status Execute(Database& database, const std::string& sql) {
  return database.Transact([&](Transaction& t) { return t.Run(sql, {}); });
}

TEST(Database, SaysWhatWentWrongAndKeepsTheDetailFromCallers) {
  const TestDatabase db;
  const auto raise = [](const char* state) {
    return absl::StrCat("DO 'BEGIN RAISE ''private'' USING ERRCODE = ''", state,
                        "''; END'");
  };
  for (const auto& [sql, told] :
       std::vector<std::pair<std::string, absl::Status>>{
           {raise("53100"),
            absl::UnavailableError("the database has a full disk")},
           {raise("40P01"),
            absl::UnavailableError("the database had a conflict; try again")},
           {raise("25006"),
            absl::UnavailableError("the database is read-only")},
           {"SELECT pg_terminate_backend(pg_backend_pid())",
            absl::UnavailableError("the database does not answer")},
           {"SELECT FROM private",
            absl::InternalError("the database refused a statement")}}) {
    EXPECT_EQ(ForCaller(Execute(*db, sql)), told) << sql;
  }
  EXPECT_THAT(Execute(*db, raise("53100")).ToString(), HasSubstr("private"));
  EXPECT_TRUE(
      absl::IsAlreadyExists(Execute(*db, "INSERT INTO users VALUES ('ada')")));
}

TEST(Database, AStatementThatTakesTooLongIsStopped) {
  const TestDatabase db;
  EXPECT_EQ(
      ForCaller(Execute(*Database::Make(db.url(), 2s), "SELECT pg_sleep(600)"))
          .code(),
      absl::StatusCode::kUnavailable);
}

TEST(Database, ACallToAFrozenDatabaseEndsAndTheNextConnectsAgain) {
  const TestDatabase db;
  const auto database = Database::Make(db.url(), 500ms);
  const pid_t backend = Must(database->Fetch(
      [](Transaction& t) { return t.Query("SELECT pg_backend_pid()", {}); }))[0]
                            .Int(0);
  ASSERT_EQ(kill(backend, SIGSTOP), 0);
  const absl::Cleanup thaw = [&] { kill(backend, SIGCONT); };
  EXPECT_EQ(ForCaller(Execute(*database, "SELECT")),
            absl::UnavailableError("the database does not answer"));
  EXPECT_EQ(Execute(*database, "SELECT"), absl::OkStatus());
}

TEST(Database, ACallGivesUpWhenEveryConnectionStaysInUse) {
  const TestDatabase db;
  const auto database = Database::Make(db.url(), 2s);
  std::latch held(16);
  std::latch done(1);
  std::vector<std::jthread> holders;
  while (holders.size() < 16) {
    holders.emplace_back([&] {
      EXPECT_EQ(database->Transact([&](Transaction& t) {
        held.count_down();
        absl::Status status;
        while (status.ok() && !done.try_wait())
          status = t.Run("SELECT pg_sleep(0.05)", {});
        return status;
      }),
                absl::OkStatus());
    });
  }
  held.wait();
  EXPECT_THAT(Execute(*database, "SELECT").ToString(), HasSubstr("is busy"));
  done.count_down();
}

}  // namespace
}  // namespace unoref
