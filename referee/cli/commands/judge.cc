#include "replay/cases/judge.h"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "absl/strings/ascii.h"
#include "referee/cli/flags/command.h"
#include "referee/platform/system/descriptor.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "replay/transcript/json.h"

namespace unoref {
namespace {

// Keeps only one byte more of a line than the limit. False at the end.
bool ReadLine(std::streambuf& input, std::string& line) {
  line.clear();
  for (int c = input.sbumpc(); c != '\n'; c = input.sbumpc()) {
    if (c == EOF) return !line.empty();
    if (line.size() <= kMaxCaseSize) line.push_back(static_cast<char>(c));
  }
  return true;
}

// Prints the state or the error, and returns the line's exit status.
int JudgeLine(absl::string_view line, const std::string& place) {
  const absl::StatusOr<CaseResult> judgement =
      line.size() > kMaxCaseSize ? BadInput("a case has at most 8 MiB")
                                 : Judge(line);
  if (!judgement.ok()) {
    const std::string error(At(place, judgement.status()).message());
    std::cout << Dump({{"error", error}}) << "\n";
    return kBadInput;
  }
  std::cout << judgement->state << "\n";
  const std::string name =
      judgement->name.empty() ? "" : ", " + Quoted(judgement->name);
  for (const std::string& difference : judgement->differences) {
    std::cerr << place << name << ": " << difference << "\n";
  }
  return judgement->differences.empty() ? kDone : kCheckFailed;
}

absl::StatusOr<int> JudgeFile(const Arguments& arguments) {
  const std::string path = arguments.Text("file");
  std::ifstream file;
  if (path != "-") {
    std::error_code error;
    if (std::filesystem::is_directory(path, error)) {
      return BadInput(path, " is a folder, not a file of cases");
    }
    file.open(path, std::ios::binary);
    if (!file) return BadInput(SystemError("read", path).message());
  }
  std::streambuf& input = path == "-" ? *std::cin.rdbuf() : *file.rdbuf();
  int status = kDone;
  std::string line;
  for (int64_t number = 1; ReadLine(input, line); ++number) {
    ASSIGN_OR_RETURN(const absl::string_view text,
                     At(path, WithoutByteOrderMark(line)));
    if (absl::StripAsciiWhitespace(text).empty()) continue;
    status = std::max(status, JudgeLine(text, absl::StrCat("line ", number)));
    // A program may be waiting for this state before it sends the next case.
    std::cout.flush();
  }
  return status;
}

}  // namespace

Command JudgeCommand() {
  return {"judge",
          "Print the state that each written case leads to",
          {{"file", Flag::Type::kOperand, "FILE",
            "A file of one JSON case a line, or - for standard input"},
           AlwaysJsonFlag()},
          JudgeFile};
}

}  // namespace unoref
