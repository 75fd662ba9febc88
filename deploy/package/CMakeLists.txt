# What is installed besides the program and its SDKs, and the .deb of it all.
include(CMakePackageConfigHelpers)
set(out ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(
  OUTPUT unoref.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-man-page $<TARGET_FILE:unoref> unoref.1.gz
  DEPENDS unoref write-man-page)
add_custom_target(man_page ALL DEPENDS unoref.1.gz)
write_basic_package_version_file(unoref-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(FILES ${out}/unoref.1.gz DESTINATION share/man/man1)
install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME unoref)
install(FILES unoref-config.cmake ${out}/unoref-config-version.cmake DESTINATION lib/cmake/unoref)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/unoref RENAME copyright)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/unoref)
# The manual and what it links to, but no secret or backup that was left there.
foreach(folder docs proto deploy storage/migrations agents_sdk/cpp/example
               agents_sdk/cpp/include agents_sdk/python/example)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION share/doc/unoref/${folder}
          FILES_MATCHING
          REGEX "(/Dockerfile|/[0-9][^/]*[.]sql|[.](md|png|toml|proto|yaml|service|h|cc|py))$"
          REGEX "/(package|__pycache__)$" EXCLUDE)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/cpack)
set(CPACK_OUTPUT_FILE_PREFIX ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The unoref project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "tournament referee and replay service for UNO bots")
set(CPACK_PACKAGE_DESCRIPTION
    "It calls bots over gRPC, keeps the clock, applies the penalties, and writes a
log from which anyone can replay and check every match. It has SDKs for Python,
TypeScript, Go, Java and C++, a viewer for the browser, and a server.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "bubblewrap, python3-grpcio, python3-protobuf")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS postgresql)
# `unoref new` names the rest of what each language needs.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, g++, golang-go, nodejs, python3-numpy")
include(CPack)
