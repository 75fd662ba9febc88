find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

unoref_library(test_support support unoref_results unoref_cases unoref_source)
target_compile_definitions(
  unoref_test_support PUBLIC UNOREF_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cc)
list(FILTER test_sources EXCLUDE REGEX /service/[^/]*$)
add_executable(unit_tests ${test_sources})
target_link_libraries(unit_tests PRIVATE unoref_test_support unoref_sdk unoref_engine
                                         GTest::gmock_main)
target_compile_options(unit_tests PRIVATE $<$<CONFIG:Release>:-O1>)
gtest_discover_tests(unit_tests DISCOVERY_TIMEOUT 60)

# One run for them all, since they share a PostgreSQL. They link no gRPC, in which
# ThreadSanitizer sees races that are not there.
file(GLOB service_sources CONFIGURE_DEPENDS service/*.cc)
add_executable(service_tests ${service_sources})
target_link_libraries(service_tests PRIVATE unoref_test_support unoref_jobs GTest::gmock)
target_compile_options(service_tests PRIVATE $<$<CONFIG:Release>:-O0>)
set_target_properties(service_tests unoref_test_support PROPERTIES UNITY_BUILD ON)
add_test(NAME Service COMMAND service_tests)

add_executable(simulator simulator/main.cc simulator/simulation.cc)
target_link_libraries(simulator PRIVATE unoref_test_support)
add_test(NAME Simulator.EverySeedKeepsEveryPromise COMMAND simulator 1 1000)

if(UNOREF_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  foreach(name log case answer archive)
    add_executable(${name}_fuzzer fuzz/${name}_fuzzer.cc)
    target_link_libraries(${name}_fuzzer PRIVATE unoref_test_support
                                                 -fsanitize=fuzzer)
  endforeach()
endif()

find_package(benchmark CONFIG REQUIRED)

add_executable(core_bench EXCLUDE_FROM_ALL bench/rules_bench.cc
                                           bench/ratings_bench.cc)
target_link_libraries(core_bench PRIVATE unoref_tournament benchmark::benchmark)
get_target_property(inlined unoref_rules INTERPROCEDURAL_OPTIMIZATION)
if(inlined)
  set_target_properties(core_bench PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)
endif()
add_executable(review_bench EXCLUDE_FROM_ALL bench/review_bench.cc)
target_link_libraries(review_bench PRIVATE unoref_review)
add_executable(echo_bench EXCLUDE_FROM_ALL bench/echo.cc)
target_link_libraries(echo_bench PRIVATE unoref_agent_grpc)
add_executable(engine_bench EXCLUDE_FROM_ALL bench/engine_bench.cc)
target_link_libraries(engine_bench PRIVATE unoref_agent_proto unoref_engine)
