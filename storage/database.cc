#include "storage/database.h"

#include <fcntl.h>
#include <sys/socket.h>

#include <condition_variable>
#include <cstdlib>
#include <pqxx/pqxx>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/threads/mutex.h"
#include "referee/platform/threads/watchdog.h"

// The calls that several versions share are deprecated in the later ones.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace unoref {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr int kConnections = 16;
constexpr const char* kErrorPrefix = "the database ";
constexpr pqxx::oid kByteaType = 17;

// What follows the colon is PostgreSQL's own.
absl::Status Error(absl::StatusCode code, const char* what,
                   const std::exception& error) {
  return {code, absl::StrCat(kErrorPrefix, what, ": ",
                             absl::StrReplaceAll(
                                 absl::StripAsciiWhitespace(error.what()),
                                 {{"\n\t", " "}, {"\n", " "}}))};
}

absl::Status Classify(const pqxx::sql_error& error) {
  using Code = absl::StatusCode;
  struct Kind {
    std::string_view state;  // The start of an SQLSTATE.
    Code code;
    const char* what;
  };
  for (const auto& [state, code, what] :
       {Kind{"23505", Code::kAlreadyExists, "has that already"},
        {"23P01", Code::kAlreadyExists, "has that already"},
        {"22", Code::kInvalidArgument, "cannot take a value"},
        {"23503", Code::kUnavailable, "lost a row that was in use; try again"},
        {"57014", Code::kUnavailable, "took too long"},
        {"53100", Code::kUnavailable, "has a full disk"},
        {"53", Code::kUnavailable, "is short of memory or connections"},
        {"25006", Code::kUnavailable, "is read-only"},
        {"25P03", Code::kUnavailable, "gave up waiting for this server"},
        {"08", Code::kUnavailable, "does not answer"},
        {"57", Code::kUnavailable, "does not answer"}}) {
    if (std::string_view(error.sqlstate()).substr(0, state.size()) == state)
      return Error(code, what, error);
  }
  // The library has no SQLSTATE for a connection that broke in mid-statement.
  if (error.sqlstate().empty())
    return Error(Code::kUnavailable, "does not answer", error);
  return Error(Code::kInternal, "refused a statement", error);
}

// For the exception that is being handled.
absl::Status Failure() {
  try {
    throw;
  } catch (const pqxx::transaction_rollback& error) {
    return Error(absl::StatusCode::kUnavailable, "had a conflict; try again",
                 error);
  } catch (const pqxx::sql_error& error) {
    return Classify(error);

  } catch (const pqxx::failure& error) {
    return Error(absl::StatusCode::kUnavailable, "does not answer", error);
  } catch (const std::exception& error) {
    return Error(absl::StatusCode::kInternal,
                 "gave an answer that cannot be used", error);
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
      return BadInput(kErrorPrefix, "cannot hold a NUL in text");
    }
    if (std::exchange(blobs, blob.has_value()) && !blob) {
      return absl::InternalError("a query's blobs must come last");
    }
  }
  return absl::OkStatus();
}

class PqxxTransaction final : public Transaction {
 public:
  PqxxTransaction(pqxx::connection& connection, Watchdog::Watch& watch,
                  milliseconds patience)
      : watch_(watch), idle_(patience), work_(connection) {
    // It would otherwise begin with the first query, too late to try again.
    SetPatience(patience);
  }

  absl::Status AllowAnHour() override {
    try {
      SetPatience(std::chrono::hours(1));
      return absl::OkStatus();
    } catch (...) {
      return Failure();
    }
  }

  absl::StatusOr<Rows> Query(
      const std::string& sql,
      std::initializer_list<Parameter> parameters) override {
    RETURN_IF_ERROR(CheckParameters(parameters));
    ExpectAnswer();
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

  void Commit() {
    ExpectAnswer();
    work_.commit();
  }

 private:
  // PostgreSQL's own limit comes first, and gives the better message.
  void ExpectAnswer() { watch_.Expect(patience_ + patience_ / 5); }

  // The second setting frees the locks of a server that is frozen.
  void SetPatience(milliseconds patience) {
    patience_ = patience;
    ExpectAnswer();
    work_.exec(absl::StrCat(
        "SET LOCAL statement_timeout = ", patience.count(),
        "; SET LOCAL idle_in_transaction_session_timeout = ", idle_.count()));
  }

  Watchdog::Watch& watch_;
  const milliseconds idle_;
  milliseconds patience_{0};
  pqxx::work work_;
};

class Pool final : public Database {
 public:
  Pool(std::string url, milliseconds patience)
      : url_(std::move(url)), patience_(patience) {}

  absl::Status Transact(
      absl::FunctionRef<absl::Status(Transaction&)> work) override {
    RETURN_IF_ERROR(AwaitTurn());
    const absl::Cleanup end_turn = [&] {
      const MutexLock lock(mutex_);
      --in_use_;
      freed_.notify_one();
    };
    while (true) {
      std::unique_ptr<Connection> connection = TakeIdle();
      const bool was_idle = connection != nullptr;
      bool began = false;
      const auto asked = steady_clock::now();
      try {
        if (!was_idle) connection = std::make_unique<Connection>(url_);
        absl::Status status = Attempt(*connection, work, began);
        const MutexLock lock(mutex_);
        idle_.push_back(std::move(connection));
        return status;
      } catch (...) {
        // One that broke while it was idle fails at once.
        if (began || !was_idle || steady_clock::now() - asked > patience_)
          return Failure();
      }
    }
  }

 private:
  absl::Status Attempt(Connection& connection,
                       absl::FunctionRef<absl::Status(Transaction&)> work,
                       bool& began) {
    // libpq waits for ever, unless its socket ends. A copy is safe from being
    // closed and reused meanwhile.
    const Descriptor socket(fcntl(connection.sock(), F_DUPFD_CLOEXEC, 0));
    Watchdog::Watch watch(watchdog_,
                          [&] { shutdown(socket.get(), SHUT_RDWR); });
    watch.Expect(patience_);
    PqxxTransaction transaction(connection, watch, patience_);
    began = true;
    absl::Status status = work(transaction);
    if (status.ok()) transaction.Commit();
    return status;
  }

  absl::Status AwaitTurn() {
    const auto deadline = steady_clock::now() + patience_ / 2;
    const MutexLock lock(mutex_);
    while (in_use_ == kConnections) {
      if (freed_.wait_until(mutex_, deadline) == std::cv_status::timeout &&
          in_use_ == kConnections) {
        return absl::UnavailableError(
            absl::StrCat(kErrorPrefix, "is busy with other calls; try again"));
      }
    }
    ++in_use_;
    return absl::OkStatus();
  }

  std::unique_ptr<Connection> TakeIdle() {
    const MutexLock lock(mutex_);
    if (idle_.empty()) return nullptr;
    auto connection = std::move(idle_.back());
    idle_.pop_back();
    return connection;
  }

  const std::string url_;
  const milliseconds patience_;
  Watchdog watchdog_;
  Mutex mutex_;
  std::condition_variable_any freed_;
  int in_use_ ABSL_GUARDED_BY(mutex_) = 0;
  std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

absl::Status ForCaller(const absl::Status& status) {
  const absl::string_view text = status.message();
  const size_t start = text.find(kErrorPrefix);
  if (start == absl::string_view::npos ||
      !(absl::IsUnavailable(status) || absl::IsInternal(status)))
    return status;
  return {status.code(), text.substr(0, text.find(':', start))};
}

std::unique_ptr<Database> Database::Make(const std::string& url,
                                         milliseconds patience) {
  setenv("PGCONNECT_TIMEOUT", "5", /*replace=*/0);
  setenv("PGCLIENTENCODING", "UTF8", /*replace=*/1);
  return std::make_unique<Pool>(url, patience);
}

}  // namespace unoref
