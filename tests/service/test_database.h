#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "referee/play/match/clock.h"
#include "storage/records.h"
namespace unoref {

// Throws if it is an error.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}
template <typename Value>
Value Must(absl::StatusOr<Value> result) {
  Must(result.status());
  return *std::move(result);
}

// A new database in a real PostgreSQL, with the users ada, ben and cy. Its
// clock stands still until it is set.
class TestDatabase {
 public:
  TestDatabase();

  Database& operator*() const { return *database_; }
  Database* operator->() const { return database_.get(); }
  const std::string& url() const { return url_; }

  // The first column of each row, with spaces between.
  std::string Sql(const std::string& sql) const;
  void Advance(Duration time) const;

 private:
  std::string url_;
  std::unique_ptr<Database> database_;
};

}  // namespace unoref
