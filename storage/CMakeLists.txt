# Each migration becomes a string of the program, in the order of their numbers.
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
foreach(migration ${migrations})
  file(READ ${migration} sql)
  string(APPEND strings "R\"sql(${sql})sql\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.inc CONTENT "@strings@" @ONLY)

unoref_library(storage . unoref_system unoref_contest_proto unoref_report_proto
               PkgConfig::pqxx)
target_include_directories(unoref_storage PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# The exceptions of libpqxx 7.8 have other constructors in C++20 than in C++17, so
# its one user must be compiled as the library was. Ubuntu 24.04's is C++17.
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_LIBRARIES PkgConfig::pqxx)
check_cxx_source_compiles(
  "#include <pqxx/except>\nint main() { throw pqxx::conversion_error(\"\"); }"
  UNOREF_PQXX_LINKS_FROM_CXX20)
if(NOT UNOREF_PQXX_LINKS_FROM_CXX20)
  set_source_files_properties(database.cc PROPERTIES COMPILE_OPTIONS -std=c++17
                                                     SKIP_UNITY_BUILD_INCLUSION ON)
endif()
