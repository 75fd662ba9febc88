#include "referee/cli/contest/roster_file.h"

#include <iostream>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/csv.h"
#include "referee/platform/text/display.h"

namespace unoref {

namespace {

enum Column : uint8_t { kUser, kEmail, kName, kFirstName, kLastName, kTeam };

// What each may be headed, the best first, without spaces or punctuation.
const std::array<std::vector<absl::string_view>, 6> kHeadings = {
    {{"user", "username", "login", "loginid", "sisloginid", "netid", "userid"},
     {"email", "emailaddress", "mail"},
     {"name", "fullname", "studentname", "student"},
     {"firstname", "givenname", "forename"},
     {"lastname", "surname", "familyname"},
     {"team", "teamname", "group", "groupname", "groups"}}};

// With one space for each run of them, as a web page would show it.
std::string Tidied(const std::string& cell) {
  std::string text = absl::StrReplaceAll(
      cell,
      {{"\u00A0", " "}, {"\u200B", ""}, {"\n", " "}, {"\r", " "}, {"\t", " "}});
  absl::RemoveExtraAsciiWhitespace(&text);
  return text;
}

std::string AsHeading(std::string cell) {
  std::erase_if(cell, [](unsigned char c) {
    return absl::ascii_isascii(c) && !absl::ascii_isalnum(c);
  });
  return absl::AsciiStrToLower(cell);
}

bool IsBlank(const CsvRow& row) {
  return std::ranges::all_of(row, &std::string::empty);
}

// A file as one separator splits it.
struct Sheet {
  // Nothing unless some row names a user or an email column.
  static std::optional<Sheet> Find(std::vector<CsvRow> rows) {
    Sheet best;
    for (size_t at = 0; at < rows.size(); ++at) {
      std::ranges::transform(rows[at], rows[at].begin(), Tidied);
      if (best.found > 1) continue;
      Sheet sheet = {.header = at};
      for (size_t column = 0; column < kHeadings.size(); ++column) {
        for (const absl::string_view heading : kHeadings[column]) {
          const auto cell = std::ranges::find(rows[at], heading, AsHeading);
          if (sheet.places[column] || cell == rows[at].end()) continue;
          sheet.places[column] = cell - rows[at].begin();
          ++sheet.found;
        }
      }
      if ((sheet.places[kUser] || sheet.places[kEmail]) &&
          sheet.found > best.found)
        best = sheet;
    }
    best.rows = std::move(rows);
    return best.found == 0 ? std::nullopt : std::optional(std::move(best));
  }

  std::string Cell(const CsvRow& row, Column column) const {
    return places[column].value_or(row.size()) < row.size()
               ? row[*places[column]]
               : "";
  }

  size_t header = 0;
  std::array<std::optional<size_t>, 6> places = {};
  int found = 0;
  std::vector<CsvRow> rows = {};
};

absl::StatusOr<Sheet> ReadSheet(const std::string& path) {
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(path, size_t{8} << 20));
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF"))
    return BadInput(path,
                    " is a spreadsheet's own file; save it as CSV (UTF-8)");
  std::optional<Sheet> best;
  absl::Status failure = BadInput(path,
                                  ": no row has the heading user or email; "
                                  "begin with a row such as: user,name,team");
  for (const char separator : {'|', '\t', ';', ','}) {
    auto rows = SplitCsv(text, separator);
    if (!rows.ok()) failure = At(path, rows.status());
    std::optional<Sheet> sheet =
        rows.ok() ? Sheet::Find(*std::move(rows)) : std::nullopt;
    if (sheet && (!best || sheet->found >= best->found))
      best = std::move(sheet);
  }
  if (!best) return failure;
  return *std::move(best);
}

absl::Status CheckHeader(const std::string& path, const Sheet& sheet) {
  const CsvRow& header = sheet.rows[sheet.header];
  std::vector<std::string> unused;
  for (size_t at = 0; at < header.size(); ++at) {
    const bool used = std::ranges::count(sheet.places, std::optional(at)) > 0;
    if (used &&
        std::ranges::count(header, AsHeading(header[at]), AsHeading) > 1)
      return BadInput(path, ": row ", sheet.header + 1,
                      ": two columns are headed ", Quoted(header[at]),
                      "; keep one");
    if (!used && !header[at].empty()) unused.push_back(header[at]);
  }
  if (!std::all_of(sheet.rows.begin(), sheet.rows.begin() + sheet.header,
                   IsBlank))
    std::cerr << Printable(path) << ": the headings are in row "
              << sheet.header + 1 << ", and what is above them is not used\n";
  if (!unused.empty())
    std::cerr << Printable(path)
              << ": these columns are not used: " << FirstFew(unused) << "\n";
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<api::EnrolRequest> ReadRosterFile(const std::string& path) {
  ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path));
  RETURN_IF_ERROR(CheckHeader(path, sheet));
  const CsvRow& header = sheet.rows[sheet.header];
  api::EnrolRequest request;
  for (size_t at = sheet.header + 1; at < sheet.rows.size(); ++at) {
    const CsvRow& row = sheet.rows[at];
    if (IsBlank(row) || row == header) continue;
    const std::string place = absl::StrCat(Printable(path), ": row ", at + 1);
    if (row.size() > header.size() &&
        !IsBlank({row.begin() + header.size(), row.end()}))
      return BadInput(place,
                      ": it has more cells than there are headings; put quotes "
                      "round a cell that has a comma");
    for (const Column column :
         {kUser, kEmail, kName, kFirstName, kLastName, kTeam}) {
      if (const std::string cell = sheet.Cell(row, column);
          Printable(cell) != cell)
        return BadInput(place, ": ", Quoted(cell),
                        " is not text in UTF-8; save the file as CSV (UTF-8)");
    }
    api::EnrolRequest::Row& added = *request.add_rows();
    added.set_place(place);
    api::Member& member = *added.mutable_member();
    member.set_user(sheet.Cell(row, kUser));
    member.set_email(sheet.Cell(row, kEmail));
    member.set_team(sheet.Cell(row, kTeam));
    member.set_name(sheet.places[kName]
                        ? sheet.Cell(row, kName)
                        : Tidied(sheet.Cell(row, kFirstName) + " " +
                                 sheet.Cell(row, kLastName)));
  }
  if (request.rows().empty())
    return BadInput(path, " has headings, but no members under them");
  return request;
}

}  // namespace unoref
