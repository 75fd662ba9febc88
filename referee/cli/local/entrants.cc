#include "referee/cli/local/entrants.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/source/build.h"
#include "referee/agents/source/gitignore.h"
#include "referee/cli/local/resources.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/play/tournament/names.h"

namespace unoref {

namespace fs = std::filesystem;

absl::StatusOr<AgentList> ReadAgents(const std::vector<Value>& values) {
  if (values.size() > kMaxAgents) {
    return BadInput("there are ", values.size(), " agents; the limit is ",
                    WithCommas(kMaxAgents));
  }
  AgentList agents;
  std::vector<std::string> stems;
  std::set<Address> addresses;
  for (const Value& value : values) {
    ASSIGN_OR_RETURN(stored::Agent agent,
                     At(value.place, SplitName(value.text)));
    std::error_code error;
    const fs::path directory = fs::canonical(
        value.directory.empty() ? "." : value.directory.c_str(), error);
    ASSIGN_OR_RETURN(const Spec spec,
                     At(value.place, ParseSpec(agent.spec(), directory)));
    if (spec.address && !addresses.insert(*spec.address).second) {
      return At(
          value.place,
          BadInput(
              Quoted(agent.spec()),
              " is entered twice, but one process may "
              "not hold two seats; start a second one at another address"));
    }
    if (!spec.command.empty() ||
        (spec.address && !spec.address->path.empty())) {
      agent.set_directory(directory);
    }
    stems.push_back(spec.stem.empty() ? "agent" : ToAgentName(spec.stem));
    agents.Add(std::move(agent));
  }
  NameTheRest(stems, agents);
  return agents;
}

namespace {

absl::StatusOr<std::vector<Spec>> ReadSpecs(const stored::Header& header,
                                            const Resources& resources) {
  std::vector<Spec> specs;
  for (const stored::Agent& agent : header.agents()) {
    std::error_code error;
    const bool exists = fs::is_directory(agent.directory(), error);
    ASSIGN_OR_RETURN(
        Spec spec,
        At("agent " + agent.name(),
           ParseSpec(agent.spec(), exists ? agent.directory()
                                          : fs::current_path(error).native())));
    spec.stem = agent.name();
    if (header.sandbox() && spec.address) {
      std::cerr << "Agent " << spec.stem
                << " is not sandboxed, since the referee does not start it\n";
    }
    specs.push_back(std::move(spec));
  }
  if (header.sandbox()) PutInSandboxes(specs);
  for (Spec& spec : specs) {
    if (const absl::Status provided = resources.Provide(spec); !provided.ok())
      return BadInput("agent ", spec.stem, ": ", provided.message());
  }
  return specs;
}

}  // namespace

absl::StatusOr<std::vector<Spec>> ReadSpecs(const stored::Header& header) {
  return ReadSpecs(header, ResourcesOf(header));
}

absl::Status BuildAgents(const std::vector<Spec>& specs) {
  if (std::ranges::any_of(specs, &Spec::sandboxed)) {
    RETURN_IF_ERROR(CheckSandbox());
  }
  for (const Spec& spec : specs) {
    RETURN_IF_ERROR(BuildIfChanged(spec, spec.stem, [&] {
      std::cerr << "Building " << spec.stem << "\n";
    }));
  }
  return absl::OkStatus();
}

absl::StatusOr<Spec> ReadAgent(const Value& value, bool sandbox,
                               const Resources& resources) {
  stored::Header header;
  header.set_sandbox(sandbox);
  ASSIGN_OR_RETURN(*header.mutable_agents(), ReadAgents({value}));
  ASSIGN_OR_RETURN(std::vector<Spec> specs, ReadSpecs(header, resources));
  return specs[0];
}

absl::StatusOr<Spec> PrepareAgent(const Value& value, bool sandbox,
                                  const Resources& resources) {
  ASSIGN_OR_RETURN(Spec spec, ReadAgent(value, sandbox, resources));
  RETURN_IF_ERROR(BuildAgents({spec}));
  return spec;
}

std::string UploadStem(const std::string& path) {
  std::error_code error;
  const std::string file = fs::canonical(path, error).filename();
  return file.substr(0, file.find('.', 1));
}

absl::StatusOr<std::string> PackAgent(const std::string& path, int mebibytes) {
  if (std::error_code error; !fs::is_directory(path, error)) {
    return ReadWholeFile(path, static_cast<size_t>(mebibytes) << 20);
  }
  RETURN_IF_ERROR(ParseSpec(".", path).status());
  ASSIGN_OR_RETURN(const Listing listing, ListFolder(path));
  if (!listing.ignored.empty()) {
    std::cerr << "Leaving out what .gitignore names: "
              << FirstFew(listing.ignored) << "\n";
  }
  if (!listing.not_files.empty()) {
    std::cerr << "Leaving out what is no file, nor a link to one: "
              << FirstFew(listing.not_files) << "\n";
  }
  return Pack(path, listing.files, mebibytes);
}

absl::StatusOr<std::vector<int>> ReadAgentFlags(const Arguments& arguments,
                                                const Plan& plan) {
  std::vector<int> agents;
  for (const Value& name : arguments.All("agent")) {
    ASSIGN_OR_RETURN(agents.emplace_back(),
                     At(name.place, plan.FindAgent(name.text)));
  }
  return agents;
}

}  // namespace unoref
