// PostgreSQL, through a small pool of connections. libpqxx's types and
// exceptions stop here. This header and its source must stay valid C++17: see
// CMakeLists.txt.
#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "referee/platform/status.h"

namespace unoref {

// A parameter for a `bytea`. Those of a query come after all the others.
struct Blob {
  absl::string_view bytes;
};

// Implicit, so that a query lists its values as they are.
struct Parameter {
  Parameter(std::string text) : text(std::move(text)) {}
  Parameter(int64_t number) : text(absl::StrCat(number)) {}
  Parameter(Blob blob) : blob(blob) {}

  std::string text;
  std::optional<Blob> blob;
};

// A null is "", and a `bytea` is its bytes.
struct Row {
  const std::string& Text(int column) const { return columns[column]; }
  int64_t Number(int column) const { return std::stoll(columns[column]); }
  int Int(int column) const { return std::stoi(columns[column]); }
  double Real(int column) const { return std::stod(columns[column]); }
  bool Bool(int column) const { return columns[column] == "t"; }

  std::vector<std::string> columns;
};

using Rows = std::vector<Row>;

class Transaction {
 public:
  virtual ~Transaction() = default;

  // Only without parameters may `sql` be several statements. A breach of a
  // unique or exclusion constraint is AlreadyExists.
  virtual absl::StatusOr<Rows> Query(
      const std::string& sql, std::initializer_list<Parameter> parameters) = 0;

  // For work that may take long, such as a migration. Otherwise, a statement
  // has the database's patience.
  virtual absl::Status AllowAnHour() = 0;

  // Whether the statement returned any row.
  absl::StatusOr<bool> Any(const std::string& sql,
                           std::initializer_list<Parameter> parameters) {
    ASSIGN_OR_RETURN(const Rows rows, Query(sql, parameters));
    return !rows.empty();
  }

  absl::Status Run(const std::string& sql,
                   std::initializer_list<Parameter> parameters) {
    return Query(sql, parameters).status();
  }
};

// May be used from any threads at once. It connects when it needs to. Every
// wait is bounded, even if PostgreSQL is frozen. An error that may pass is
// Unavailable, and after one, a commit may have happened.
class Database {
 public:
  // `url` is a libpq connection string, in either form.
  static std::unique_ptr<Database> Make(
      const std::string& url,
      std::chrono::milliseconds patience = std::chrono::seconds(10));
  virtual ~Database() = default;

  // Commits if `work` returns OK. It must not begin another transaction.
  virtual absl::Status Transact(
      absl::FunctionRef<absl::Status(Transaction&)> work) = 0;

  // The same for work that returns a StatusOr, and may take more arguments.
  template <typename Work, typename... Arguments>
  auto Fetch(Work work, const Arguments&... arguments) {
    std::invoke_result_t<Work, Transaction&, const Arguments&...> result;
    const absl::Status status = Transact([&](Transaction& transaction) {
      result = work(transaction, arguments...);
      return result.status();
    });
    if (!status.ok()) result = status;
    return result;
  }
};

// The database's own errors name its host and user, so a server only logs them.
absl::Status ForCaller(const absl::Status& status);

// SQL for a timestamp column, as RFC 3339 text.
inline std::string TimeText(absl::string_view column) {
  return absl::StrCat("to_char(", column,
                      R"( AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS"Z"'))");
}

}  // namespace unoref
