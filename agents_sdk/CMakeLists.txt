# The build folder is laid out as an installation is, so `unoref new` works there.
set(UNOREF_SDKS ${PROJECT_BINARY_DIR}/share/unoref/sdk)
include(stage.cmake)

# Through this link the SDKs' tools and the program find the environment.
file(REMOVE ${UNOREF_SDKS}/conda)
if(UNOREF_CONDA)
  file(MAKE_DIRECTORY ${UNOREF_SDKS})
  file(CREATE_LINK ${UNOREF_CONDA} ${UNOREF_SDKS}/conda SYMBOLIC)
endif()

add_subdirectory(engine)
add_custom_target(sdks)
foreach(language cpp python go java typescript)
  add_subdirectory(${language})
  add_dependencies(sdks ${language}_sdk)
endforeach()
install(DIRECTORY ${UNOREF_SDKS} DESTINATION share/unoref USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
