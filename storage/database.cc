#include "storage/database.h"

#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <pqxx/pqxx>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"

// Version 6 has no other way to mix text and bytes in a list of parameters, or
// to keep a broken connection broken.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace unoref {
namespace {

constexpr int kConnections = 8;
constexpr const char* kErrorPrefix = "the database: ";
constexpr pqxx::oid kByteaType = 17;

// For the exception that is being handled.
absl::Status Failure() {
  const auto status = [](absl::StatusCode code, const std::exception& error) {
    return absl::Status(
        code,
        absl::StrCat(kErrorPrefix, absl::StrReplaceAll(
                                       absl::StripAsciiWhitespace(error.what()),
                                       {{"\n\t", " "}, {"\n", " "}})));
  };
  try {
    throw;
  } catch (const pqxx::sql_error& error) {
    const std::string& state = error.sqlstate();
    if (state == "23505" || state == "23P01") {
      return status(absl::StatusCode::kAlreadyExists, error);
    }
    return status(state.starts_with("22")   ? absl::StatusCode::kInvalidArgument
                  : state.starts_with("42") ? absl::StatusCode::kInternal
                                            : absl::StatusCode::kUnavailable,
                  error);
  } catch (const std::exception& error) {
    return status(absl::StatusCode::kUnavailable, error);
  }
}

// It never connects again by itself, and keeps the server's notices to itself.
struct Connection : pqxx::connection {
  explicit Connection(const std::string& url) : pqxx::connection(url) {
    inhibit_reactivation(true);
  }

  pqxx::quiet_errorhandler quiet{*this};
};

class PqxxTransaction final : public Transaction {
 public:
  explicit PqxxTransaction(pqxx::connection& connection) : work_(connection) {
    // It would otherwise begin with the first query, too late to try again.
    work_.exec("SELECT");
  }

  absl::StatusOr<Rows> Query(
      const std::string& sql,
      std::initializer_list<Parameter> parameters) override {
    try {
      Rows rows;
      for (const pqxx::row& found : Execute(sql, parameters)) {
        Row& row = rows.emplace_back();
        for (const pqxx::field& field : found) {
          row.columns.push_back(field.type() == kByteaType
                                    ? pqxx::binarystring(field).str()
                                    : field.c_str());
        }
      }
      return rows;
    } catch (...) {
      return Failure();
    }
  }

  void Commit() { work_.commit(); }

 private:
  pqxx::result Execute(const std::string& sql,
                       std::initializer_list<Parameter> parameters) {
    if (parameters.size() == 0) return work_.exec(sql);
    auto call = work_.parameterized(sql);
    for (const auto& [text, blob] : parameters) {
      // Text ends at a NUL, and would then name something else.
      if (absl::StrContains(text, '\0')) {
        throw pqxx::sql_error("text cannot hold a NUL", sql, "22021");
      }
      blob ? call(pqxx::binarystring(blob->bytes.data(), blob->bytes.size()))
           : call(text);
    }
    return call.exec();
  }

  pqxx::work work_;
};

class Pool final : public Database {
 public:
  explicit Pool(std::string url) : url_(std::move(url)) {}

  absl::Status Transact(
      absl::FunctionRef<absl::Status(Transaction&)> work) override {
    AwaitTurn();
    const absl::Cleanup end_turn = [&] {
      const std::scoped_lock lock(mutex_);
      --in_use_;
      freed_.notify_one();
    };
    std::unique_ptr<Connection> connection;
    absl::Status status;
    try {
      const std::unique_ptr<PqxxTransaction> transaction = Begin(connection);
      status = work(*transaction);
      if (status.ok()) transaction->Commit();
    } catch (...) {
      return Failure();
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(connection));
    return status;
  }

 private:
  void AwaitTurn() {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return in_use_ < kConnections; });
    ++in_use_;
  }

  std::unique_ptr<Connection> TakeIdle() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return nullptr;
    auto connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  std::unique_ptr<PqxxTransaction> Begin(
      std::unique_ptr<Connection>& connection) {
    while ((connection = TakeIdle())) {
      try {
        return std::make_unique<PqxxTransaction>(*connection);
      } catch (const pqxx::failure&) {
        continue;  // It broke while it was idle.
      }
    }
    connection = std::make_unique<Connection>(url_);
    return std::make_unique<PqxxTransaction>(*connection);
  }

  const std::string url_;
  std::mutex mutex_;
  std::condition_variable freed_;
  int in_use_ = 0;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace

absl::Status ForCaller(const absl::Status& status) {
  if (absl::IsUnavailable(status) &&
      absl::StrContains(status.message(), kErrorPrefix)) {
    return absl::UnavailableError("the database does not answer");
  }
  return status;
}

std::unique_ptr<Database> Database::Make(const std::string& url) {
  setenv("PGCONNECT_TIMEOUT", "5", /*replace=*/0);
  setenv("PGCLIENTENCODING", "UTF8", /*replace=*/1);
  return std::make_unique<Pool>(url);
}

}  // namespace unoref
