#include "storage/migrate.h"

#include <array>

namespace unoref {
namespace {

// A released migration never changes.
constexpr auto kMigrations = std::to_array<const char*>({
#include "migrations.inc"
});

}  // namespace

absl::Status Migrate(Transaction& transaction) {
  RETURN_IF_ERROR(transaction.AllowAnHour());
  ASSIGN_OR_RETURN(const Rows rows, transaction.Query(R"sql(
      SELECT pg_advisory_xact_lock(hashtext('unoref migrations'));
      CREATE TABLE IF NOT EXISTS migrations (
        number integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now());
      SELECT coalesce(max(number), 0) FROM migrations)sql",
                                                      {}));
  const int64_t applied = rows[0].Number(0);
  if (applied > std::ssize(kMigrations)) {
    return BadInput("the database has migration ", applied,
                    ", but this unoref knows only ", kMigrations.size(),
                    "; use a newer one");
  }
  for (int64_t number = applied + 1; number <= std::ssize(kMigrations);
       ++number) {
    RETURN_IF_ERROR(At(absl::StrCat("migration ", number),
                       transaction.Run(kMigrations[number - 1], {})));
    RETURN_IF_ERROR(
        transaction.Run("INSERT INTO migrations VALUES ($1)", {number}));
  }
  return absl::OkStatus();
}

}  // namespace unoref
