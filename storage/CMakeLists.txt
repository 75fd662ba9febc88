# Each migration becomes a string of the program, in the order of their numbers.
file(GLOB migrations CONFIGURE_DEPENDS migrations/*.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${migrations})
foreach(migration ${migrations})
  file(READ ${migration} sql)
  string(APPEND strings "R\"sql(${sql})sql\",\n")
endforeach()
file(CONFIGURE OUTPUT migrations.inc CONTENT "@strings@" @ONLY)

unoref_library(storage . unoref_replay unoref_service_proto PkgConfig::pqxx)
target_include_directories(unoref_storage PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
