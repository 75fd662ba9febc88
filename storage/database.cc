#include "storage/database.h"

#include <condition_variable>
#include <cstdlib>
#include <pqxx/pqxx>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "referee/platform/threads/mutex.h"

// The calls that several versions share are deprecated in the later ones.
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
    const std::string_view state = error.sqlstate();
    if (state == "23505" || state == "23P01") {
      return status(absl::StatusCode::kAlreadyExists, error);
    }
    const std::string_view kind = state.substr(0, 2);
    return status(kind == "22"   ? absl::StatusCode::kInvalidArgument
                  : kind == "42" ? absl::StatusCode::kInternal
                                 : absl::StatusCode::kUnavailable,
                  error);
  } catch (const std::exception& error) {
    return status(absl::StatusCode::kUnavailable, error);
  }
}

#if PQXX_VERSION_MAJOR >= 7
using Connection = pqxx::connection;
#else
// As in later versions, it never connects again by itself, and keeps the
// server's notices to itself.
struct Connection : pqxx::connection {
  explicit Connection(const std::string& url) : pqxx::connection(url) {
    inhibit_reactivation(true);
  }

  pqxx::quiet_errorhandler quiet{*this};
};
#endif

#if PQXX_VERSION_MAJOR * 100 + PQXX_VERSION_MINOR >= 706
pqxx::result Execute(pqxx::work& work, const std::string& sql,
                     std::initializer_list<Parameter> parameters) {
  pqxx::params values;
  for (const auto& [text, blob] : parameters) {
    // An empty view may have a null pointer, which would stand for NULL.
    const absl::string_view bytes =
        blob && !blob->bytes.empty() ? blob->bytes : "";
    blob ? values.append(pqxx::binary_cast(bytes)) : values.append(text);
  }
  return work.exec_params(sql, values);
}

std::string BytesOf(pqxx::work& work, const char* escaped) {
  const auto bytes = work.unesc_bin(escaped);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
#else
// A list holds values of one type, which is why blobs come last.
pqxx::result Execute(pqxx::work& work, const std::string& sql,
                     std::initializer_list<Parameter> parameters) {
  std::vector<std::string> texts;
  std::vector<pqxx::binarystring> blobs;
  for (const auto& [text, blob] : parameters) {
    if (blob) blobs.emplace_back(blob->bytes.data(), blob->bytes.size());
    if (!blob) texts.push_back(text);
  }
  return work.exec_params(sql, pqxx::prepare::make_dynamic_params(texts),
                          pqxx::prepare::make_dynamic_params(blobs));
}

std::string BytesOf(pqxx::work& work, const char* escaped) {
  return work.unesc_raw(escaped);
}
#endif

absl::Status CheckParameters(std::initializer_list<Parameter> parameters) {
  bool blobs = false;
  for (const auto& [text, blob] : parameters) {
    // Text ends at a NUL, and would then name something else.
    if (absl::StrContains(text, '\0')) {
      return BadInput(kErrorPrefix, "text cannot hold a NUL");
    }
    if (std::exchange(blobs, blob.has_value()) && !blob) {
      return absl::InternalError("a query's blobs must come last");
    }
  }
  return absl::OkStatus();
}

class PqxxTransaction final : public Transaction {
 public:
  explicit PqxxTransaction(pqxx::connection& connection) : work_(connection) {
    // It would otherwise begin with the first query, too late to try again.
    work_.exec("SELECT");
  }

  absl::StatusOr<Rows> Query(
      const std::string& sql,
      std::initializer_list<Parameter> parameters) override {
    RETURN_IF_ERROR(CheckParameters(parameters));
    try {
      const pqxx::result result = parameters.size() == 0
                                      ? work_.exec(sql)
                                      : Execute(work_, sql, parameters);
      Rows rows;
      for (const auto& found : result) {
        Row& row = rows.emplace_back();
        for (const auto& field : found) {
          row.columns.push_back(field.type() == kByteaType && !field.is_null()
                                    ? BytesOf(work_, field.c_str())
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
  pqxx::work work_;
};

class Pool final : public Database {
 public:
  explicit Pool(std::string url) : url_(std::move(url)) {}

  absl::Status Transact(
      absl::FunctionRef<absl::Status(Transaction&)> work) override {
    AwaitTurn();
    const absl::Cleanup end_turn = [&] {
      const MutexLock lock(mutex_);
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
    const MutexLock lock(mutex_);
    idle_.push_back(std::move(connection));
    return status;
  }

 private:
  void AwaitTurn() {
    const MutexLock lock(mutex_);
    while (in_use_ == kConnections) freed_.wait(mutex_);
    ++in_use_;
  }

  std::unique_ptr<Connection> TakeIdle() {
    const MutexLock lock(mutex_);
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
  Mutex mutex_;
  std::condition_variable_any freed_;
  int in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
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
