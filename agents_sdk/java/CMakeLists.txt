# Stages sources only, so no JDK is needed here: `tool` compiles them for a bot.
unoref_stage(java pom.xml src/*.java)

set(protos ${CMAKE_CURRENT_SOURCE_DIR}/../../proto)
set(generated ${UNOREF_SDKS}/java/generated)
add_custom_command(
  OUTPUT ${generated}/unoref/agent/v1/Agent.java
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${generated}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated}
  COMMAND protobuf::protoc --java_out=${generated} unoref/agent/v1/agent.proto
  WORKING_DIRECTORY ${protos}
  DEPENDS ${protos}/unoref/agent/v1/agent.proto
  COMMENT "Generating the Java messages"
  VERBATIM)
add_custom_target(java_messages DEPENDS ${generated}/unoref/agent/v1/Agent.java)
add_dependencies(java_sdk java_messages)
