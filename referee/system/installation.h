// Where this program and its SDKs are, wherever they have been put.
#ifndef REFEREE_SYSTEM_INSTALLATION_H_
#define REFEREE_SYSTEM_INSTALLATION_H_

#include <filesystem>
#include <vector>

namespace unoref {

inline constexpr const char* kThisProgram = "/proc/self/exe";

// What kThisProgram leads to.
std::filesystem::path ProgramPath();

// Has a folder for each language.
std::filesystem::path SdksPath();

// This program, then the folders of its SDKs' files.
std::vector<std::filesystem::path> InstalledFiles();

}  // namespace unoref

#endif  // REFEREE_SYSTEM_INSTALLATION_H_
