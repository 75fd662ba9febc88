# It takes from unoref_wire only RequestWriter, and so links no Protobuf: a
# process aborts if it has two copies of agent.proto's generated code.
file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_library(unoref_engine SHARED ${sources})
target_include_directories(unoref_engine PUBLIC ../cpp/include)
target_link_libraries(unoref_engine PRIVATE unoref_bots unoref_wire unoref_threads)
target_compile_options(unoref_engine PRIVATE -fno-semantic-interposition)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(unoref_engine PRIVATE LINKER:--version-script=${exports}
                    LINKER:--as-needed)
set_target_properties(unoref_engine PROPERTIES LINK_DEPENDS ${exports}
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/unoref)
install(TARGETS unoref_engine DESTINATION lib/unoref)
