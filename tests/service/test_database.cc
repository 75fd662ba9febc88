#include "tests/service/test_database.h"

#include <sys/stat.h>

#include <thread>

#include "referee/platform/system/files.h"
#include "referee/platform/system/random.h"
#include "storage/migrate.h"
#include "storage/private_postgres.h"

namespace unoref {

namespace {

// One for all the tests, with a migrated database to copy.
struct Cluster {
  Cluster() {
    mkdir(folder.get().c_str(), 0755);
    postgres = Must(PrivatePostgres::Start(folder.get()));
    const auto database = Database::Make(postgres->url());
    absl::Status status;
    while (absl::IsUnavailable(status = database->Transact(Migrate)) &&
           postgres->running())
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    Must(At(postgres->Diagnostics(), status));
    Must(database->Transact([](Transaction& t) {
      return t.Run(R"sql(
          INSERT INTO users (name) VALUES ('ada'), ('ben'), ('cy');
          CREATE TABLE set_time AS SELECT timestamptz '2026-01-01' AS at;
          CREATE OR REPLACE FUNCTION clock() RETURNS timestamptz LANGUAGE sql STABLE
            AS 'SELECT at FROM set_time')sql",
                   {});
    }));
  }

  TemporaryPath folder{"unoref-test-" + RandomId()};
  std::unique_ptr<PrivatePostgres> postgres;
};

}  // namespace

TestDatabase::TestDatabase() {
  static const Cluster kCluster;
  const std::string name = "test_" + RandomId();
  Must(Database::Make(kCluster.postgres->url() + " dbname=template1")
           ->Transact([&](Transaction& t) {
             RETURN_IF_ERROR(t.Run("COMMIT", {}));
             RETURN_IF_ERROR(
                 t.Run("CREATE DATABASE " + name + " TEMPLATE postgres", {}));
             return t.Run("BEGIN", {});
           }));
  url_ = kCluster.postgres->url() +
         " options=-csynchronous_commit=off dbname=" + name;
  database_ = Database::Make(url_);
}

std::string TestDatabase::Sql(const std::string& sql) const {
  return absl::StrJoin(Must(database_->Fetch([&](Transaction& t) {
                         return ReadEach(t.Query(sql, {}), FirstText);
                       })),
                       " ");
}

void TestDatabase::Advance(Duration time) const {
  Sql(absl::StrCat("UPDATE set_time SET at = at + interval '",
                   time / std::chrono::milliseconds(1), " ms'"));
}

}  // namespace unoref
