cmake_minimum_required(VERSION 3.25)
project(unoref VERSION 0.2.0 LANGUAGES C CXX)

option(UNOREF_TESTS "Build the tests, benchmarks and fuzzers" OFF)
option(UNOREF_WERROR "Treat warnings as errors" OFF)
option(UNOREF_SANITIZE "Build with ASan and UBSan" OFF)
set(UNOREF_CONDA "" CACHE PATH "A conda environment to build with, and to run bots from")
list(PREPEND CMAKE_PREFIX_PATH ${UNOREF_CONDA})

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Most of a file's time goes on the libraries' headers, so a folder's files are
# compiled together. Their private names must therefore differ.
option(CMAKE_UNITY_BUILD "Compile a folder's files together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12 CACHE STRING "How many, or 0 for all")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# Without fused multiply-adds, bots and stopping rules decide alike on every CPU.
add_compile_options(-Wall -Wextra -ffp-contract=off)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC 12 sees an overlap in `"text" + string` (its bug 105329).
  add_compile_options(-Wno-restrict)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    # It would clear a pile with `rep stos`, which takes as long as a move.
    add_compile_options(-mstringop-strategy=libcall)
  endif()
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wthread-safety)
endif()
if(UNOREF_WERROR)
  add_compile_options(-Werror)
endif()
if(UNOREF_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# Only its own file knows all that a current Protobuf links, and Debian's has none.
find_package(Protobuf CONFIG QUIET)
if(NOT Protobuf_FOUND)
  find_package(Protobuf MODULE REQUIRED)
endif()
find_package(gRPC CONFIG REQUIRED)
find_package(absl CONFIG REQUIRED)
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
pkg_check_modules(archive REQUIRED IMPORTED_TARGET libarchive)
pkg_check_modules(pqxx REQUIRED IMPORTED_TARGET libpqxx)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.75)
pkg_check_modules(seccomp REQUIRED IMPORTED_TARGET libseccomp)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

# Makes the target unoref_NAME from the sources in a folder.
function(unoref_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(unoref_${name} STATIC ${sources})
  target_include_directories(unoref_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(unoref_${name} PUBLIC ${ARGN})
  set_property(GLOBAL APPEND PROPERTY UNOREF_LIBRARIES unoref_${name})
endfunction()

add_subdirectory(proto)
add_subdirectory(agents_sdk)
add_subdirectory(referee)
add_subdirectory(replay)
add_subdirectory(storage)
add_subdirectory(deploy/package)
if(UNOREF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Without the unity build, other people's headers are read just once instead.
if(NOT CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_precompile_headers(
    unoref_threads PRIVATE <algorithm> <chrono> <condition_variable> <filesystem> <fstream>
    <functional> <future> <iostream> <map> <set> <thread> <absl/status/statusor.h>
    <absl/strings/str_format.h> <absl/strings/str_split.h> <google/protobuf/message.h>
    <google/protobuf/generated_message_reflection.h> <nlohmann/json.hpp>)
  get_property(libraries GLOBAL PROPERTY UNOREF_LIBRARIES)
  list(REMOVE_ITEM libraries unoref_threads unoref_storage)
  foreach(target unoref ${libraries})
    target_precompile_headers(${target} REUSE_FROM unoref_threads)
    # They must be compiled as unoref_threads is, for the engine's shared library.
    target_compile_options(${target} PRIVATE -fPIC -fno-semantic-interposition)
  endforeach()
endif()
