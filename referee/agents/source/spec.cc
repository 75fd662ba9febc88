#include "referee/agents/source/spec.h"

#include <sys/un.h>

#include <filesystem>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "referee/game/bots/bots.h"
#include "referee/platform/status.h"
#include "referee/platform/system/address.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/platform/text/parse.h"
#include "referee/platform/toml/toml.h"

namespace unoref {
namespace {

namespace fs = std::filesystem;

bool TakeScheme(absl::string_view& text, absl::string_view scheme) {
  if (!absl::StartsWithIgnoreCase(text, scheme)) return false;
  text.remove_prefix(scheme.size());
  return true;
}

// "bot" for `python3 -u bot.py`, and "random" for `unoref agent random
// --delay`.
std::string CommandStem(absl::string_view command) {
  const std::vector<std::string> words = CommandWords(command);
  std::string stem = "agent";
  bool after_option = false;
  for (size_t i = 0; i < words.size(); ++i) {
    const fs::path word = words[i];
    after_option = after_option || words[i][0] == '-';
    const std::string extension = word.extension();
    if (i > 0 && extension.size() > 1 && absl::ascii_isalpha(extension[1])) {
      return word.stem();
    }
    if (!after_option && word.has_filename()) stem = word.stem();
  }
  return stem;
}

absl::StatusOr<Spec> ParseRemote(absl::string_view text, bool tls) {
  ASSIGN_OR_RETURN(const HostAndPort host, ParseHostAndPort(text));
  Spec spec;
  spec.stem = std::string(text);
  spec.address = {.host = host, .tls = tls};
  return spec;
}

absl::StatusOr<Spec> ParseSocket(absl::string_view text,
                                 const fs::path& directory) {
  if (absl::StartsWith(text, "///")) text.remove_prefix(2);
  const fs::path path = (directory / std::string(text)).lexically_normal();
  if (text.empty() || path.native().size() >= sizeof(sockaddr_un::sun_path)) {
    return BadInput("a Unix socket's whole path must have 1 to ",
                    sizeof(sockaddr_un::sun_path) - 1, " bytes");
  }
  Spec spec;
  spec.stem = path.stem();
  spec.address = {.path = path};
  return spec;
}

absl::StatusOr<Spec> ReadFolder(const fs::path& folder) {
  const std::string path = folder / "agent.toml";
  const absl::StatusOr<std::string> text = ReadWholeFile(path, kMaxTomlSize);
  if (!text.ok()) {
    return BadInput(text.status().message(),
                    R"(; an agent's folder needs one, with run = "COMMAND")");
  }
  ASSIGN_OR_RETURN(const std::vector<TomlEntry> entries,
                   ParseToml(path, *text));
  Spec spec;
  spec.stem = folder.filename();
  spec.directory = folder;
  spec.is_folder = true;
  for (const TomlEntry& entry : entries) {
    ASSIGN_OR_RETURN(const int key,
                     At(entry.place, ParseChoice("key", entry.key,
                                                 {"run", "build", "runtime",
                                                  "stay_up", "parameters"})));
    if (key == 4) {
      ASSIGN_OR_RETURN(spec.parameters, ReadParameters(entry));
      continue;
    }
    if (key == 3) {
      if (entry.type != TomlEntry::Type::kBool)
        return BadInput(entry.place, ": stay_up must be true or false");
      spec.stay_up = entry.text == "true";
      continue;
    }
    if (entry.type != TomlEntry::Type::kString ||
        absl::StrContains(entry.text, '\0')) {
      return BadInput(entry.place, ": ", entry.key,
                      key == 2 ? " must be a name, in quotes"
                               : " must be one shell command, in quotes");
    }
    (key == 0   ? spec.command
     : key == 1 ? spec.build
                : spec.runtime) = entry.text;
  }
  if (absl::StripAsciiWhitespace(spec.command).empty()) {
    return BadInput(path,
                    R"(: it needs a line such as run = "python3 bot.py")");
  }
  return spec;
}

}  // namespace

absl::StatusOr<Spec> ParseSpec(absl::string_view text,
                               const std::string& directory) {
  text = absl::StripAsciiWhitespace(text);
  if (absl::StrContains(text, '\0')) return BadInput("a SPEC has no NUL byte");
  Spec spec;
  if (TakeScheme(text, "builtin:")) {
    ASSIGN_OR_RETURN(spec.bot, FindBot(text));
    spec.stem = absl::AsciiStrToLower(absl::StripAsciiWhitespace(text));
    return spec;
  }
  if (TakeScheme(text, "cmd:")) {
    if (text.empty()) return BadInput("cmd: needs a command after it");
    spec.stem = CommandStem(text);
    spec.command = std::string(text);
    spec.directory = directory;
    return spec;
  }
  if (TakeScheme(text, "unix:")) return ParseSocket(text, directory);
  if (TakeScheme(text, "tls://")) return ParseRemote(text, /*tls=*/true);
  std::error_code error;
  const fs::path path =
      fs::canonical(fs::path(directory) / std::string(text), error);
  if (!text.empty() && fs::is_directory(path, error)) return ReadFolder(path);
  const size_t colon = text.rfind(':');
  if (colon != absl::string_view::npos && colon + 1 < text.size() &&
      absl::ascii_isdigit(text[colon + 1])) {
    return ParseRemote(text, /*tls=*/false);
  }
  if (const size_t comma = text.find(',');
      comma != absl::string_view::npos && comma < text.find('=')) {
    return BadInput("there is no folder ", Quoted(text.substr(0, comma)),
                    ", and only a folder takes parameters");
  }
  if (absl::StrContains(text, '=')) {
    return BadInput(
        Quoted(text),
        " is no folder; as NAME=SPEC, its NAME may not have a ':' or a '/'");
  }
  if (FindBot(text).ok()) {
    return BadInput("there is no folder ", Quoted(text), "; did you mean ",
                    Quoted(absl::StrCat("builtin:", text)), "?");
  }
  return absl::NotFoundError(
      Quoted(text) +
      " is no folder, and no other SPEC; use builtin:NAME, "
      "cmd:COMMAND, a folder with an agent.toml, HOST:PORT, "
      "unix:PATH or tls://HOST:PORT");
}

absl::Status Resources::Provide(Program& program) const {
  program.caps = Caps::Of(caps.mebibytes, caps.cores);
  if (const auto found = runtimes.find(program.runtime);
      found != runtimes.end()) {
    program.runtime_folder = found->second;
  } else if (program.sandboxed && !program.runtime.empty()) {
    return absl::NotFoundError(absl::StrCat(
        "agent.toml asks for the runtime ", Quoted(program.runtime),
        "; say where it is with --runtime NAME=DIR"));
  }
  return absl::OkStatus();
}

std::vector<std::string> CommandWords(absl::string_view command) {
  return absl::StrSplit(command, absl::ByAnyChar(" \t\n'\";"),
                        absl::SkipEmpty());
}

void PutInSandboxes(std::vector<Spec>& specs) {
  for (Spec& spec : specs) {
    spec.sandboxed = !spec.command.empty();
    const std::string prefix = spec.directory + "/";
    for (const Spec& other : specs) {
      if (other.is_folder && other.directory.starts_with(prefix)) {
        spec.hidden.insert(other.directory.substr(prefix.size()));
      }
    }
  }
}

}  // namespace unoref
