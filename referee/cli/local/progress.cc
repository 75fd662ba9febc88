#include "referee/cli/local/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/time.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

constexpr Duration kShortestQuiet = std::chrono::seconds(5);
constexpr Duration kLongestQuiet = std::chrono::seconds(30);
constexpr const char* kClearLine = "\r\x1b[K";

bool IsTerminal(int fd) {
  const char* term = std::getenv("TERM");
  return isatty(fd) == 1 &&
         (term == nullptr || absl::string_view(term) != "dumb");
}

size_t Columns() {
  winsize size = {};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

std::string Bar(double fraction) {
  constexpr size_t kWidth = 24;
  std::string bar(static_cast<size_t>(std::clamp(fraction, 0.0, 1.0) * kWidth),
                  '#');
  bar.resize(kWidth, '-');
  return "[" + bar + "]";
}

std::string WholeSeconds(double seconds) {
  return absl::FormatDuration(absl::Seconds(static_cast<int64_t>(seconds)));
}

}  // namespace

bool WantsColour(int fd) {
  const char* no_colour = std::getenv("NO_COLOR");
  return IsTerminal(fd) && (no_colour == nullptr || *no_colour == '\0');
}

Progress::Progress(int finished_before, bool enabled)
    : enabled_(enabled),
      terminal_(enabled && IsTerminal(STDERR_FILENO)),
      finished_before_(finished_before),
      next_line_(kShortestQuiet) {}

Progress::~Progress() {
  if (terminal_) std::cerr << kClearLine;
}

void Progress::Show(double fraction, const std::string& text,
                    Duration elapsed) {
  if (terminal_) {
    std::cerr << kClearLine +
                     (Bar(fraction) + " " + text).substr(0, Columns() - 1);
  } else if (enabled_ && elapsed >= next_line_) {
    std::cerr << "So far      " + text + "\n";
    next_line_ = elapsed + std::min(elapsed, kLongestQuiet);
  }
}

void Progress::Draw(const Tournament& tournament, Duration elapsed) {
  const auto& test = tournament.test();
  if (!test) return Draw(tournament.finished(), tournament.size(), elapsed);
  const EloEstimate estimate = EstimateElo(test->counts());
  Show(std::abs(test->ratio()) / SequentialTest::kBound,
       absl::StrFormat("%+.2f of %.2f  Elo %+.1f +/- %.1f  %s", test->ratio(),
                       SequentialTest::kBound, estimate.elo, estimate.margin,
                       Count(test->pairs(), "pair")),
       elapsed);
}

void Progress::Draw(int finished, int size, Duration elapsed) {
  size = std::max(size, 1);
  const double seconds = std::chrono::duration<double>(elapsed).count();
  std::string line =
      absl::StrCat(WithCommas(finished), " of ", Count(size, "match"));
  if (seconds >= 1) absl::StrAppend(&line, "  ", WholeSeconds(seconds));
  // Many matches go at once, so the first few to end say little of the rate.
  const int fresh = finished - finished_before_;
  if (seconds >= 1 && fresh > 0 && (fresh >= 4096 || 2 * finished >= size)) {
    absl::StrAppend(&line, ", about ",
                    WholeSeconds(1 + seconds * (size - finished) / fresh),
                    " left");
  }
  Show(1.0 * finished / size, line, elapsed);
}

void Progress::Say(const std::string& message) const {
  std::cerr << (terminal_ ? kClearLine : "") + PrintableLines(message) + "\n";
}

}  // namespace unoref
