#include "referee/cli/local/entrants.h"

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "referee/agents/sandbox/sandbox.h"
#include "referee/agents/source/archive.h"
#include "referee/agents/source/build.h"
#include "referee/agents/source/gitignore.h"
#include "referee/agents/source/local_spec.h"
#include "referee/cli/local/resources.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"
#include "referee/play/match/person.h"
#include "referee/play/tournament/names.h"

namespace unoref {

namespace fs = std::filesystem;

namespace {

// "mybot-1a2b3c4" for a commit, and "mybot-depth-3" for parameters if they fit.
std::string StemOf(const Spec& spec) {
  std::string stem = spec.stem.empty() ? "agent" : ToAgentName(spec.stem);
  if (!spec.commit.empty()) {
    stem =
        ToAgentName(stem, kMaxNameLength - 8) + "-" + spec.commit.substr(0, 7);
  }
  std::string whole = stem;
  for (const BotParameter& parameter : spec.parameters) {
    if (parameter.given)
      absl::StrAppend(&whole, "-", parameter.name, "-", parameter.value);
  }
  const std::string name = ToAgentName(whole);
  return name == ToAgentName(whole, kMaxNameLength + 1) ? name : stem;
}

}  // namespace

absl::StatusOr<AgentList> ReadAgents(const std::vector<Value>& values) {
  if (values.size() > kMaxAgents) {
    return BadInput("there are ", values.size(), " agents; the limit is ",
                    WithCommas(kMaxAgents));
  }
  AgentList agents;
  std::vector<std::string> stems;
  std::set<Address> addresses;
  LocalSpecReader reader;
  for (const Value& value : values) {
    ASSIGN_OR_RETURN(stored::Agent agent,
                     At(value.place, SplitName(value.text)));
    std::error_code error;
    const fs::path directory = fs::canonical(
        value.directory.empty() ? "." : value.directory.c_str(), error);
    ASSIGN_OR_RETURN(const Spec spec,
                     At(value.place, reader.Read(agent.spec(), directory)));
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
    agent.set_commit(spec.commit);
    for (const BotParameter& parameter : spec.parameters) {
      stored::Option& recorded = *agent.add_parameters();
      recorded.set_key(parameter.name);
      recorded.set_value(parameter.value);
    }
    stems.push_back(StemOf(spec));
    agents.Add(std::move(agent));
  }
  NameTheRest(stems, agents);
  return agents;
}

namespace {

absl::StatusOr<std::vector<Spec>> ReadSpecs(const stored::Header& header,
                                            const Resources& resources) {
  std::vector<Spec> specs;
  LocalSpecReader reader;
  for (const stored::Agent& agent : header.agents()) {
    if (specs.empty() && HasPerson(header)) {
      specs.emplace_back().bot = Person::Pass;
      continue;
    }
    std::error_code error;
    const bool exists = fs::is_directory(agent.directory(), error);
    ASSIGN_OR_RETURN(Spec spec,
                     At("agent " + agent.name(),
                        reader.Read(agent.spec(),
                                    exists ? agent.directory()
                                           : fs::current_path(error).native(),
                                    agent.commit())));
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
  std::set<std::string> built;
  for (const Spec& spec : specs) {
    if (!spec.is_folder || !built.insert(spec.directory).second) continue;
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

absl::StatusOr<std::vector<Value>> FillSeats(const Arguments& arguments,
                                             const std::string& flag, int seats,
                                             const std::string& stem) {
  std::vector<Value> values = arguments.All(flag);
  if (values.size() > 1 ? std::ssize(values) != seats
                        : !values.empty() && seats == 0) {
    return BadInput("--", flag, " is given ", Count(std::ssize(values), "time"),
                    ", but --seats leaves ", Count(seats, "seat"),
                    " to fill; give it once for all of them, or once for each");
  }
  values.resize(seats, values.empty()
                           ? Value{"builtin:careful", "--" + flag, ""}
                           : Value(values[0]));
  const bool repeated = seats > 1 && arguments.All(flag).size() == 1;
  for (int i = 0; i < seats; ++i) {
    ASSIGN_OR_RETURN(const stored::Agent agent,
                     At(values[i].place, SplitName(values[i].text)));
    if (!agent.name().empty() && !repeated) continue;
    values[i].text = absl::StrCat(
        agent.name().empty() ? stem
                             : ToAgentName(agent.name(), kMaxNameLength - 2),
        "-", i + 1, "=", agent.spec());
  }
  return values;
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
