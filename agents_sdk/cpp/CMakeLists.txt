unoref_library(sdk src unoref_agent_grpc gRPC::grpc++_reflection
               absl::synchronization PkgConfig::utf8proc Threads::Threads)
target_include_directories(unoref_sdk PUBLIC include)
target_compile_features(unoref_sdk PUBLIC cxx_std_20)

add_executable(counting_bot example/counting_bot.cc)
target_link_libraries(counting_bot PRIVATE unoref_sdk)

# `tool` finds the headers and the libraries under the same prefix as itself.
unoref_stage(cpp)
set(libraries unoref_sdk unoref_agent_grpc unoref_agent_proto)
set(generated ${PROJECT_BINARY_DIR}/proto/unoref/agent/v1/agent.pb.h)
set(include ${PROJECT_BINARY_DIR}/include/unoref)
set_target_properties(${libraries} PROPERTIES ARCHIVE_OUTPUT_DIRECTORY
                                              ${PROJECT_BINARY_DIR}/lib/unoref)
add_dependencies(cpp_sdk ${libraries} unoref_engine)
add_custom_command(
  TARGET cpp_sdk POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E copy_directory
          ${CMAKE_CURRENT_SOURCE_DIR}/include/unoref ${include}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${generated}
          ${include}/agent/v1/agent.pb.h)
install(DIRECTORY ${include} DESTINATION include)
install(TARGETS ${libraries} DESTINATION lib/unoref)

# For the linter.
add_executable(template_bot EXCLUDE_FROM_ALL template/bot.cc)
target_link_libraries(template_bot PRIVATE unoref_sdk)
add_executable(search_bot EXCLUDE_FROM_ALL templates/search/bot.cc)
target_link_libraries(search_bot PRIVATE unoref_sdk unoref_engine)
