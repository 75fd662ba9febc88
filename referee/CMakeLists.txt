# One target a folder. Each uses only those above it (docs/architecture.md).
unoref_library(text text absl::statusor absl::str_format absl::strings
               absl::time PkgConfig::toml PkgConfig::utf8proc)
unoref_library(rules rules unoref_text)
unoref_library(chance chance unoref_rules PkgConfig::sodium)
unoref_library(wire wire unoref_rules unoref_agent_proto)
unoref_library(log log unoref_chance unoref_log_proto ZLIB::ZLIB)
unoref_library(match match unoref_log unoref_wire absl::inlined_vector)
unoref_library(bots bots unoref_chance)
unoref_library(transport transport unoref_match unoref_bots gRPC::grpc++
               PkgConfig::seccomp)
unoref_library(tournament tournament unoref_match Eigen3::Eigen
               Threads::Threads)
unoref_library(check check unoref_replay unoref_transport)

# A decision crosses these, and inlining between them makes it a fifth faster.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_target_properties(
    unoref_rules unoref_chance unoref_wire unoref_log unoref_match unoref_bots
    PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  target_link_options(unoref_rules INTERFACE -flto=auto)
endif()

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(unoref ${cli_sources})
target_link_libraries(unoref PRIVATE unoref_check unoref_site unoref_sdk CLI11::CLI11)
set_source_files_properties(
  cli/dispatch.cc PROPERTIES COMPILE_DEFINITIONS
                             UNOREF_VERSION="${PROJECT_VERSION}")
set_target_properties(unoref PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                        ${PROJECT_BINARY_DIR})
install(TARGETS unoref)
