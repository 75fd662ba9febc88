# Makes the target LANGUAGE_sdk, which copies the current folder's `tool`, its
# templates and the files that match the given patterns to ${UNOREF_SDKS}/LANGUAGE.
function(unoref_stage language)
  set(from ${CMAKE_CURRENT_SOURCE_DIR})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${from} template/* templates/* ${ARGN})
  foreach(file tool ${files})
    set(copy ${UNOREF_SDKS}/${language}/${file})
    add_custom_command(
      OUTPUT ${copy}
      COMMAND ${CMAKE_COMMAND} -E copy ${from}/${file} ${copy}
      DEPENDS ${from}/${file}
      COMMENT "Staging ${language}/${file}")
    list(APPEND copies ${copy})
  endforeach()
  add_custom_target(${language}_sdk ALL DEPENDS ${copies})
endfunction()
