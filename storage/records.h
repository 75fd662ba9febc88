// The queries return the service's own messages where those fit.
#pragma once

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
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

// The number that an id stands for, or else 0, which no row has.
inline int IdNumber(const std::string& id) {
  int number = 0;
  return absl::SimpleAtoi(id, &number) && absl::StrCat(number) == id ? number
                                                                     : 0;
}

// As a parameter for an array. Text in it must be a name, or NAME@VERSION.
template <typename Items>
std::string ArrayOf(const Items& items) {
  return absl::StrCat("{",
                      absl::StrJoin(items, ",",
                                    [](std::string* out, const auto& item) {
                                      absl::StrAppend(out, "\"", item, "\"");
                                    }),
                      "}");
}

// From array_to_string(column, ' ').
inline std::vector<int> ReadInts(const std::string& text) {
  std::vector<int> numbers;
  for (const auto word : absl::StrSplit(text, ' ', absl::SkipEmpty()))
    numbers.push_back(std::stoi(std::string(word)));
  return numbers;
}

inline std::string FirstText(const Row& row) { return row.Text(0); }

// NotFound, as "there is no WHAT", if there is no row.
inline absl::StatusOr<Row> OnlyRow(absl::StatusOr<Rows> rows,
                                   const std::string& what) {
  RETURN_IF_ERROR(rows.status());
  if (rows->empty()) return absl::NotFoundError("there is no " + what);
  return std::move(rows->front());
}

}  // namespace unoref
