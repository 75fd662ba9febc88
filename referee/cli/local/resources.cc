#include "referee/cli/local/resources.h"

#include <filesystem>

#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"
#include "referee/play/tournament/plan.h"

namespace unoref {

Flag BotMemoryFlag() {
  return {"bot-memory", Flag::Type::kNumber, "MIB",
          "A sandboxed bot's memory, in MiB", "512"};
}

Flag BotCoresFlag() {
  return {"bot-cores", Flag::Type::kNumber, "N",
          "The cores that a sandboxed bot may think on", "1"};
}

Flag BotSizeFlag() {
  return {"bot-size", Flag::Type::kNumber, "MIB",
          "The size of a bot's upload, in MiB", "32"};
}

Flag RuntimeFlag() {
  return {"runtime", Flag::Type::kTable, "NAME=DIR",
          "A folder with a bin/, such as a Python environment, for bots whose "
          "agent.toml asks for NAME; repeat for each"};
}

absl::StatusOr<Resources> ReadResources(const Arguments& arguments) {
  Resources resources;
  ASSIGN_OR_RETURN(resources.caps.mebibytes,
                   arguments.Int("bot-memory", 16, kMaxBotMebibytes, 0));
  ASSIGN_OR_RETURN(resources.caps.cores,
                   arguments.Int("bot-cores", 1, kMaxBotCores, 0));
  ASSIGN_OR_RETURN(resources.upload_mebibytes,
                   arguments.Int("bot-size", 1, kMaxUploadMebibytes,
                                 kDefaultUploadMebibytes));
  for (const Value& value : arguments.All("runtime")) {
    const size_t equals = value.text.find('=');
    if (equals == std::string::npos)
      return BadInput(value.place, ": ", Quoted(value.text),
                      " is not NAME=DIR, such as torch=/opt/torch");
    const std::string name = value.text.substr(0, equals);
    RETURN_IF_ERROR(At(value.place, CheckName(name, "a runtime")));
    const std::string given =
        Value{value.text.substr(equals + 1), "", value.directory}.path();
    // Its links are kept, since an environment's scripts name the path that it
    // was made at.
    std::error_code error;
    const std::string folder = std::filesystem::absolute(given + "/", error)
                                   .lexically_normal()
                                   .parent_path();
    if (given.empty() ||
        !std::filesystem::is_directory(folder + "/bin", error) || folder == "/")
      return BadInput(value.place, ": ", Quoted(given),
                      " is no runtime's folder, with a bin/ in it");
    if (Printable(folder) != folder)
      return BadInput(value.place, ": the path ", Quoted(folder),
                      " must be plain text in UTF-8");
    if (!resources.runtimes.emplace(name, folder).second)
      return BadInput(value.place, ": the runtime ", name, " is given twice");
  }
  return resources;
}

void SayCapsNeedSandbox(const Arguments& arguments) {
  for (const char* flag : {"bot-memory", "bot-cores", "bot-size"})
    arguments.SayUnused(flag, "only --sandbox has caps");
}

Resources ResourcesOf(const stored::Header& header) {
  Resources resources;
  resources.caps = {header.bot_mebibytes(), header.bot_cores()};
  for (const stored::Option& runtime : header.runtimes())
    resources.runtimes[runtime.key()] = runtime.value();
  return resources;
}

}  // namespace unoref
