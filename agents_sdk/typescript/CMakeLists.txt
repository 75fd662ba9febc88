unoref_stage(typescript)

# Without npm or its registry the output stays missing, so the next build tries
# again, and `tool check` says what to do.
set(staged ${UNOREF_SDKS}/typescript)
file(GLOB sources CONFIGURE_DEPENDS src/*.ts *.json)
list(FILTER sources EXCLUDE REGEX "[.]pb[.]ts$")
add_custom_command(
  OUTPUT ${staged}/node_modules/unoref/package.json
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bundle ${CMAKE_CURRENT_BINARY_DIR}/work ${staged}
          || ${CMAKE_COMMAND} -E echo
          "Leaving out the TypeScript SDK, which needs Node.js 18, npm and its registry"
  DEPENDS bundle README.md ${sources}
          ${CMAKE_CURRENT_SOURCE_DIR}/../../proto/unoref/agent/v1/agent.proto
  COMMENT "Bundling the TypeScript SDK"
  VERBATIM)
add_custom_target(typescript_bundle DEPENDS ${staged}/node_modules/unoref/package.json)
add_dependencies(typescript_sdk typescript_bundle)
