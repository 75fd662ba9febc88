// Where this program and its SDKs are, wherever they have been put.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace unoref {

inline constexpr const char* kThisProgram = "/proc/self/exe";

// What kThisProgram leads to.
std::filesystem::path ProgramPath();

// share/unoref, in a build or an installation.
std::filesystem::path SharePath();

// Has a folder for each language.
std::filesystem::path SdksPath();

// The conda environment that this program was built in, if any. It holds the
// program's libraries, and the tools that the system may lack.
std::optional<std::filesystem::path> CondaPrefix();

// Where this user's unoref keeps what it can make again. Empty with no home.
std::filesystem::path CachePath();

// This program, then the folders of all that it and its SDKs need.
std::vector<std::filesystem::path> InstalledFiles();

}  // namespace unoref
