#include "referee/cli/local/agent_files.h"

#include <filesystem>
#include <fstream>
#include <iostream>

#include "referee/agents/source/changes.h"
#include "referee/cli/local/entrants.h"
#include "referee/cli/local/run_folder.h"
#include "referee/platform/status.h"
#include "referee/platform/system/files.h"
#include "referee/platform/text/display.h"

namespace unoref {
namespace {

// Each entry is a hash in hexadecimal, a space, a path and a NUL.
std::filesystem::path FileListPath(const std::string& run_folder,
                                   const stored::Agent& agent) {
  return std::filesystem::path(run_folder) / kAgentsFolder /
         (agent.name() + ".files");
}

FileHashes ReadFileList(const std::filesystem::path& path) {
  FileHashes files;
  std::ifstream list(path);
  for (std::string hex, name;
       std::getline(list, hex, ' ') && std::getline(list, name, '\0');) {
    files.emplace_back(name, ParseHash(hex).value_or(Hash()));
  }
  return files;
}

absl::Status CheckAgentUnchanged(const std::string& run_folder,
                                 const stored::Agent& agent,
                                 const std::string& folder) {
  const auto is_as_it_began = [&](const FileHashes& files) {
    return Bytes(ContentHash(files)) == agent.content_hash();
  };
  const FileHashes before = ReadFileList(FileListPath(run_folder, agent));
  // A run of version 0.1 has no list, nor has a copy of the log alone.
  if (!is_as_it_began(before)) {
    ASSIGN_OR_RETURN(const FileHashes now, HashFiles(folder));
    if (is_as_it_began(now)) return absl::OkStatus();
    return BadInput("agent ", agent.name(),
                    " has changed since the run began; put ", folder,
                    " back as it was, without any file that the bot wrote, or "
                    "start a new run");
  }
  ASSIGN_OR_RETURN(const Changes changes, Changes::Find(folder, before));
  if (changes.edited.size() + changes.removed.size() + changes.added.size() >
      0) {
    return BadInput("agent ", agent.name(), " ", changes.Describe(folder));
  }
  if (!changes.ignored.empty()) {
    std::cerr << "Not compared, since the .gitignore of " << agent.name()
              << " now names them: " << FirstFew(changes.ignored) << "\n";
  }
  return absl::OkStatus();
}

// After all the builds, since one agent's folder may hold another's.
absl::Status BuildAndHash(std::vector<Spec>& specs) {
  RETURN_IF_ERROR(BuildAgents(specs));
  for (Spec& spec : specs) {
    if (!spec.is_folder) continue;
    ASSIGN_OR_RETURN(spec.files, HashFiles(spec.directory));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<Spec>> PrepareNewAgents(stored::Header& header) {
  ASSIGN_OR_RETURN(std::vector<Spec> specs, ReadSpecs(header));
  RETURN_IF_ERROR(BuildAndHash(specs));
  for (int i = 0; i < header.agents_size(); ++i) {
    if (!specs[i].is_folder) continue;
    header.mutable_agents(i)->set_content_hash(
        std::string(Bytes(ContentHash(specs[i].files))));
  }
  return specs;
}

absl::StatusOr<std::vector<Spec>> PrepareSameAgents(
    const std::string& run_folder, const stored::Header& header) {
  ASSIGN_OR_RETURN(std::vector<Spec> specs, ReadSpecs(header));
  RETURN_IF_ERROR(CheckUnchanged(run_folder, header, specs));
  RETURN_IF_ERROR(BuildAndHash(specs));
  return specs;
}

absl::Status SaveFileLists(const std::string& run_folder,
                           const stored::Header& header,
                           const std::vector<Spec>& specs) {
  for (int i = 0; i < header.agents_size(); ++i) {
    if (!specs[i].is_folder) continue;
    std::string list;
    for (const auto& [name, hash] : specs[i].files) {
      absl::StrAppend(&list, ToHex(hash), " ", name);
      list += '\0';
    }
    const auto path = FileListPath(run_folder, header.agents(i));
    std::error_code reported_on_writing;
    create_directory(path.parent_path(), reported_on_writing);
    RETURN_IF_ERROR(WriteWholeFile(path, list));
  }
  return absl::OkStatus();
}

absl::Status CheckUnchanged(const std::string& run_folder,
                            const stored::Header& header,
                            const std::vector<Spec>& specs) {
  for (int i = 0; i < header.agents_size(); ++i) {
    if (!specs[i].is_folder || !specs[i].commit.empty()) continue;
    RETURN_IF_ERROR(
        CheckAgentUnchanged(run_folder, header.agents(i), specs[i].directory));
  }
  return absl::OkStatus();
}

}  // namespace unoref
