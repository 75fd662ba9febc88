# find_package(unoref) defines unoref::sdk, the C++ SDK for bots, and
# unoref::engine, the library behind unoref/engine.h and unoref/engine_c.h.
if(TARGET unoref::sdk)
  return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(PkgConfig)
pkg_check_modules(unoref_needs REQUIRED IMPORTED_TARGET grpc++ protobuf libutf8proc)

get_filename_component(unoref_prefix ${CMAKE_CURRENT_LIST_DIR}/../../.. ABSOLUTE)
add_library(unoref::sdk INTERFACE IMPORTED)
target_compile_features(unoref::sdk INTERFACE cxx_std_20)
target_include_directories(unoref::sdk INTERFACE ${unoref_prefix}/include)
target_link_libraries(
  unoref::sdk
  INTERFACE ${unoref_prefix}/lib/unoref/libunoref_sdk.a
            ${unoref_prefix}/lib/unoref/libunoref_agent_grpc.a
            ${unoref_prefix}/lib/unoref/libunoref_agent_proto.a
            grpc++_reflection PkgConfig::unoref_needs Threads::Threads)

add_library(unoref::engine SHARED IMPORTED)
set_target_properties(unoref::engine PROPERTIES
                      IMPORTED_LOCATION ${unoref_prefix}/lib/unoref/libunoref_engine.so)
target_include_directories(unoref::engine INTERFACE ${unoref_prefix}/include)
