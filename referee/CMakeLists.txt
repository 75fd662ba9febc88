# One target a folder. Each uses only those above it (docs/architecture.md).
unoref_library(text platform/text absl::statusor absl::str_format absl::strings
               absl::time PkgConfig::utf8proc)
unoref_library(toml platform/toml unoref_text tomlplusplus::tomlplusplus)
unoref_library(threads platform/threads absl::base Threads::Threads)
unoref_library(system platform/system unoref_text unoref_threads absl::span
               PkgConfig::sodium)

unoref_library(rules game/rules unoref_text)
unoref_library(chance game/chance unoref_rules PkgConfig::sodium)
unoref_library(bots game/bots unoref_chance)
file(GLOB training_sources CONFIGURE_DEPENDS training/*.cc)
add_executable(train_expert EXCLUDE_FROM_ALL ${training_sources})
target_link_libraries(train_expert PRIVATE unoref_bots Eigen3::Eigen Threads::Threads)

unoref_library(wire play/wire unoref_rules unoref_agent_proto)
unoref_library(log play/log unoref_system unoref_chance unoref_log_proto ZLIB::ZLIB)
unoref_library(match play/match unoref_log unoref_wire unoref_bots absl::inlined_vector)
unoref_library(tournament play/tournament unoref_match Eigen3::Eigen)

unoref_library(sandbox agents/sandbox unoref_log PkgConfig::seccomp)
unoref_library(source agents/source unoref_sandbox unoref_bots unoref_toml
               PkgConfig::archive)
unoref_library(transport agents/transport unoref_source unoref_match gRPC::grpc++
               absl::synchronization)

unoref_library(check check unoref_transcript unoref_transport)

unoref_library(protocol service/protocol unoref_match unoref_service_proto
               unoref_worker_proto)
unoref_library(client service/client unoref_protocol unoref_transport)
unoref_library(shares service/shares unoref_match)
unoref_library(worker service/worker unoref_protocol unoref_shares unoref_check)
unoref_library(jobs service/jobs unoref_protocol unoref_shares unoref_storage
               unoref_results prometheus-cpp::core)
unoref_library(server service/server unoref_worker unoref_jobs unoref_site
               unoref_service_grpc unoref_contest_grpc unoref_worker_grpc
               gRPC::grpc++_reflection)

# For library_logs.cc. Protobuf 22 calls itself 4.22 or 22, and both come after 3.21.
target_compile_definitions(
  unoref_transport
  PRIVATE UNOREF_GRPC_HAS_OWN_LOG=$<VERSION_LESS:${gRPC_VERSION},1.65>
          UNOREF_PROTOBUF_HAS_OWN_LOG=$<VERSION_LESS:${Protobuf_VERSION},4>)
target_link_libraries(unoref_transport PRIVATE $<TARGET_NAME_IF_EXISTS:absl::log_initialize>
                                               $<TARGET_NAME_IF_EXISTS:absl::log_globals>)

# The engine's shared library takes these as they are, but of unoref_wire only one file.
foreach(name text threads rules chance bots wire)
  set_target_properties(unoref_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(unoref_${name} PRIVATE -fno-semantic-interposition)
endforeach()
set_source_files_properties(play/wire/request_writer.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# A decision crosses these, and inlining between them makes it a fifth faster.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_target_properties(
    unoref_rules unoref_chance unoref_wire unoref_log unoref_match unoref_bots unoref_engine
    PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
  target_link_options(unoref_rules INTERFACE -flto=auto)
endif()

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cc)
add_executable(unoref ${cli_sources})
target_link_libraries(unoref PRIVATE unoref_server unoref_client unoref_cases
                                     unoref_sdk CLI11::CLI11)
set_source_files_properties(
  cli/flags/dispatch.cc PROPERTIES COMPILE_DEFINITIONS
                             UNOREF_VERSION="${PROJECT_VERSION}")
# No match waits for these.
foreach(target unoref unoref_jobs unoref_worker unoref_server unoref_client unoref_check)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1> $<$<CONFIG:Debug>:-O0>)
endforeach()
set_target_properties(unoref PROPERTIES RUNTIME_OUTPUT_DIRECTORY
                                        ${PROJECT_BINARY_DIR})
install(TARGETS unoref)
