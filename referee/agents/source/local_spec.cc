#include "referee/agents/source/local_spec.h"

#include <algorithm>
#include <filesystem>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "referee/platform/status.h"

namespace unoref {

std::optional<FolderVariant> FolderVariant::Split(
    absl::string_view text, const std::string& directory) {
  namespace fs = std::filesystem;
  text = absl::StripAsciiWhitespace(text);
  for (size_t end = text.size(); end > 0 && end != absl::string_view::npos;
       end = text.find_last_of("@,", end - 1)) {
    std::error_code error;
    const fs::path folder = fs::canonical(
        fs::path(directory) / std::string(text.substr(0, end)), error);
    if (!fs::is_directory(folder, error)) continue;
    if (end == text.size()) break;
    FolderVariant variant;
    variant.folder = folder;
    variant.settings = absl::StrSplit(text.substr(end + 1), ',');
    if (text[end] == '@') {
      variant.revision = variant.settings.front();
      variant.settings.erase(variant.settings.begin());
    }
    return variant;
  }
  return std::nullopt;
}

bool FolderVariant::could_be_version() const {
  return revision && !revision->empty() && settings.empty() &&
         std::ranges::all_of(*revision, absl::ascii_isdigit);
}

absl::StatusOr<Spec> LocalSpecReader::Read(absl::string_view text,
                                           const std::string& directory,
                                           const std::string& commit) {
  const std::optional<FolderVariant> variant =
      FolderVariant::Split(text, directory);
  if (!variant) return ParseSpec(text, directory);
  absl::StatusOr<Spec> spec =
      variant->revision
          ? ReadRevision(variant->folder,
                         commit.empty() ? *variant->revision : commit)
          : ParseSpec(".", variant->folder);
  if (!spec.ok()) {
    const bool missing = absl::IsNotFound(spec.status()) ||
                         absl::IsInvalidArgument(spec.status());
    if (!missing) return spec;
    // One line, to which the caller may add the way to a server.
    const absl::string_view message = spec.status().message();
    return variant->could_be_version()
               ? absl::NotFoundError(message.substr(0, message.find('\n')))
               : BadInput(message);
  }
  for (const std::string& setting : variant->settings) {
    RETURN_IF_ERROR(GiveParameter(setting, spec->parameters));
  }
  return spec;
}

absl::StatusOr<Spec> LocalSpecReader::ReadRevision(
    const std::string& folder, const std::string& revision) {
  if (!revisions_.contains({folder, revision})) {
    ASSIGN_OR_RETURN(Revision found, CheckOutRevision(folder, revision));
    revisions_[{folder, revision}] = std::move(found);
  }
  const Revision& found = revisions_[{folder, revision}];
  ASSIGN_OR_RETURN(Spec spec, ParseSpec(".", found.folder));
  spec.stem = std::filesystem::path(folder).filename();
  spec.commit = found.commit;
  return spec;
}

}  // namespace unoref
