#include "referee/agents/source/gitignore.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "referee/agents/sandbox/program.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/play/log/folder.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;
using Parts = std::vector<std::string>;

constexpr int kMaxListed = 1'000'000;
constexpr size_t kMaxDepth = 100;

// A line of a .gitignore.
struct Pattern {
  Parts parts;
  size_t depth = 0;  // Of the folder that holds the file.
  bool keeps = false;
  bool folders_only = false;
};

bool Matches(const Parts& pattern, absl::Span<const std::string> path) {
  // Whether the pattern so far matches the first i parts of the path.
  std::vector<bool> reached(path.size() + 1);
  reached[0] = true;
  for (const std::string& part : pattern) {
    if (part == "**") {
      std::fill(std::ranges::find(reached, true), reached.end(), true);
      continue;
    }
    for (size_t i = path.size(); i > 0; --i) {
      reached[i] =
          reached[i - 1] && fnmatch(part.c_str(), path[i - 1].c_str(), 0) == 0;
    }
    reached[0] = false;
  }
  return reached.back();
}

absl::Status ReadPatterns(const fs::path& file, size_t depth,
                          std::vector<Pattern>& patterns) {
  if (std::error_code error; !fs::is_regular_file(file, error)) {
    return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string text, ReadTextFile(file, size_t{1} << 20));
  for (absl::string_view line : absl::StrSplit(text, '\n')) {
    line = absl::StripTrailingAsciiWhitespace(line);
    if (line.empty() || line[0] == '#') continue;
    Pattern& pattern = patterns.emplace_back();
    pattern.depth = depth;
    pattern.keeps = absl::ConsumePrefix(&line, "!");
    pattern.folders_only = absl::ConsumeSuffix(&line, "/");
    std::string glob(line);
    if (!absl::StrContains(glob, '/')) glob.insert(0, "**/");
    if (absl::EndsWith(glob, "/**")) glob += "/*";
    pattern.parts = absl::StrSplit(glob, '/', absl::SkipEmpty());
  }
  return absl::OkStatus();
}

bool Ignores(const std::vector<Pattern>& patterns, const Parts& path,
             bool is_folder) {
  bool ignored = false;
  for (const Pattern& pattern : patterns) {
    if ((is_folder || !pattern.folders_only) &&
        Matches(pattern.parts,
                absl::MakeConstSpan(path).subspan(pattern.depth))) {
      ignored = !pattern.keeps;
    }
  }
  return ignored;
}

class Walk {
 public:
  absl::Status Visit(const fs::path& folder) {
    const size_t inherited = patterns_.size();
    RETURN_IF_ERROR(
        ReadPatterns(folder / ".gitignore", path_.size(), patterns_));
    std::vector<fs::directory_entry> entries(fs::directory_iterator(folder),
                                             {});
    std::ranges::sort(entries);
    for (const fs::directory_entry& entry : entries) {
      path_.push_back(entry.path().filename());
      RETURN_IF_ERROR(Add(entry));
      path_.pop_back();
    }
    patterns_.resize(inherited);
    return absl::OkStatus();
  }

  Listing listing;

 private:
  absl::Status Add(const fs::directory_entry& entry) {
    std::error_code error;
    const bool is_folder = entry.is_directory(error);
    if (path_.back() == ".git" || path_.back() == "__pycache__" ||
        path_.back() == kBuildStamp ||
        (is_folder && fs::exists(entry.path() / kRunFile, error))) {
      return absl::OkStatus();
    }
    const std::string path = absl::StrJoin(path_, "/");
    if (Ignores(patterns_, path_, is_folder)) {
      listing.ignored.push_back(is_folder ? path + "/" : path);
      return absl::OkStatus();
    }
    if (++entries_ > kMaxListed || path_.size() > kMaxDepth) {
      return BadInput("the folder has over ", WithCommas(kMaxListed),
                      " files or ", kMaxDepth,
                      " levels; name those that are not the bot in .gitignore");
    }
    if (!entry.is_symlink() && is_folder) return Visit(entry);
    // A link to a file counts as that file. Other links are not followed.
    (entry.is_regular_file(error) ? listing.files : listing.not_files)
        .push_back(path);
    return absl::OkStatus();
  }

  std::vector<Pattern> patterns_;
  Parts path_;
  int entries_ = 0;
};

}  // namespace

absl::StatusOr<Listing> ListFolder(const std::string& folder) {
  try {
    Walk walk;
    RETURN_IF_ERROR(At(folder, walk.Visit(folder)));
    return std::move(walk.listing);
  } catch (const fs::filesystem_error& error) {
    return BadInput("cannot read ", error.path1().native(), ": ",
                    error.code().message());
  }
}

absl::StatusOr<bool> IsIgnored(const std::string& folder,
                               const std::string& path) {
  const Parts whole = absl::StrSplit(path, '/');
  std::vector<Pattern> patterns;
  fs::path parent = folder;
  Parts parts;
  for (const std::string& part : whole) {
    RETURN_IF_ERROR(
        ReadPatterns(parent / ".gitignore", parts.size(), patterns));
    parts.push_back(part);
    if (Ignores(patterns, parts, parts.size() < whole.size())) return true;
    parent /= part;
  }
  return false;
}

}  // namespace unoref
