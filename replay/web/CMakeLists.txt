# Bundles the pages, and makes them the library that replay/site/pages.h declares.
find_program(ESBUILD esbuild REQUIRED)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.ts *.css *.html)
set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${out}/pages.cc
  COMMAND ${ESBUILD} main.ts style.css --bundle --minify --target=es2020
          --log-level=warning --outdir=${out}
  COMMAND ${CMAKE_COMMAND} -DOUT=${out} -P embed.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${sources} embed.cmake
  COMMENT "Bundling the pages")
add_library(unoref_pages STATIC ${out}/pages.cc)
target_include_directories(unoref_pages PRIVATE ${PROJECT_SOURCE_DIR})
