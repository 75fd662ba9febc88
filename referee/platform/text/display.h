// Writes values for people. Text from users and agents passes through
// `Printable` on its way to a terminal.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace unoref {

// Spells out control characters and bytes that are not UTF-8, as \x1b.
std::string Printable(absl::string_view text);

// The same for text of several lines, whose line breaks and tabs stay.
std::string PrintableLines(absl::string_view text);

// Printable, in quotes, and shortened if it is long.
std::string Quoted(absl::string_view text);

// One word for /bin/sh, in quotes only if it needs them.
std::string ShellWord(absl::string_view text);

// "12,345", and "1 match" or "12,345 matches".
std::string WithCommas(int64_t number);
std::string Count(int64_t number, absl::string_view noun);

// Printable names with commas between, and after ten of them "and 5 more".
std::string FirstFew(const std::vector<std::string>& names);

// Three significant digits and a unit: "85us", "1.25s".
std::string FormatDuration(std::chrono::microseconds duration);

// Breaks lines at spaces to fit `width`, and begins all but the first with
// `indent`.
std::string Wrapped(absl::string_view text, size_t width,
                    absl::string_view indent = "");

// Rows of a label and its text, indented, with the text wrapped to 80 columns.
std::string FormatLabelled(const std::vector<std::vector<std::string>>& rows);

// Lines up rows of cells. `alignment` has an `l` or an `r` for each column.
std::string FormatTable(absl::string_view alignment,
                        const std::vector<std::vector<std::string>>& rows);

}  // namespace unoref
