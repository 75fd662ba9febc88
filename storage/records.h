// The queries return the service's own messages where those fit.
#pragma once

#include "storage/database.h"
#include "unoref/service/v1/service.pb.h"

namespace unoref {

namespace api = service::v1;

template <typename Record>
absl::StatusOr<std::vector<Record>> ReadEach(const absl::StatusOr<Rows>& rows,
                                             Record (*read)(const Row&)) {
  RETURN_IF_ERROR(rows.status());
  std::vector<Record> records;
  for (const Row& row : *rows) records.push_back(read(row));
  return records;
}

// NotFound, as "there is no WHAT", if there is no row.
inline absl::StatusOr<Row> OnlyRow(absl::StatusOr<Rows> rows,
                                   const std::string& what) {
  RETURN_IF_ERROR(rows.status());
  if (rows->empty()) return absl::NotFoundError("there is no " + what);
  return std::move(rows->front());
}

}  // namespace unoref
