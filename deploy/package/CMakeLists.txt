# What is installed besides the program and its SDKs.
include(CMakePackageConfigHelpers)
set(out ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(
  OUTPUT unoref.1.gz
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/write-man-page $<TARGET_FILE:unoref> unoref.1.gz
  DEPENDS unoref write-man-page)
add_custom_target(man_page ALL DEPENDS unoref.1.gz)
foreach(file profile install-profile)
  configure_file(../apparmor/${file} ${PROJECT_BINARY_DIR}/share/unoref/apparmor/${file} COPYONLY)
endforeach()
write_basic_package_version_file(unoref-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(FILES ${out}/unoref.1.gz DESTINATION share/man/man1)
install(FILES completion/unoref.bash DESTINATION share/bash-completion/completions RENAME unoref)
install(FILES completion/unoref.zsh DESTINATION share/zsh/vendor-completions RENAME _unoref)
install(FILES completion/unoref.fish DESTINATION share/fish/vendor_completions.d)
install(DIRECTORY ../apparmor DESTINATION share/unoref USE_SOURCE_PERMISSIONS)
install(FILES unoref-config.cmake ${out}/unoref-config-version.cmake DESTINATION lib/cmake/unoref)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE
        DESTINATION share/doc/unoref)
# The manual and what it links to, but no secret or backup that was left there.
foreach(folder docs proto deploy storage/migrations agents_sdk/cpp/example
               agents_sdk/cpp/include agents_sdk/python/example)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION share/doc/unoref/${folder}
          FILES_MATCHING
          REGEX "(/Dockerfile|/[0-9][^/]*[.]sql|[.](md|png|toml|proto|yaml|yml|conf|service|h|cc|py))$"
          REGEX "/(apparmor|package|__pycache__)$" EXCLUDE)
endforeach()
