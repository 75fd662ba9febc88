# Makes the target unoref_NAME from one .proto, with protoc's own C++ generator
# or, given GRPC, gRPC's.
function(unoref_proto name stem)
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  if(GRPC IN_LIST ARGN)
    set(files ${out}/${stem}.grpc.pb.cc ${out}/${stem}.grpc.pb.h)
    set(generator --grpc_out=${out}
        --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  else()
    set(files ${out}/${stem}.pb.cc ${out}/${stem}.pb.h)
    set(generator --cpp_out=${out})
  endif()
  add_custom_command(
    OUTPUT ${files}
    COMMAND protobuf::protoc ${generator} ${stem}.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${stem}.proto)
  add_library(unoref_${name} STATIC ${files})
  set_target_properties(unoref_${name} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(unoref_${name} SYSTEM PUBLIC ${out})
  target_compile_options(unoref_${name} PRIVATE -w)
  target_link_libraries(unoref_${name} PUBLIC protobuf::libprotobuf)
endfunction()

unoref_proto(log_proto unoref/log/v1/log)
unoref_proto(agent_proto unoref/agent/v1/agent)
unoref_proto(agent_grpc unoref/agent/v1/agent GRPC)
unoref_proto(results_proto unoref/service/v1/results)
unoref_proto(report_proto unoref/report/v1/report)
unoref_proto(service_proto unoref/service/v1/service)
unoref_proto(service_grpc unoref/service/v1/service GRPC)
unoref_proto(contest_proto unoref/service/v1/contest)
unoref_proto(contest_grpc unoref/service/v1/contest GRPC)
unoref_proto(worker_proto unoref/worker/v1/worker)
unoref_proto(worker_grpc unoref/worker/v1/worker GRPC)
target_link_libraries(unoref_agent_grpc PUBLIC unoref_agent_proto gRPC::grpc++)
target_link_libraries(unoref_service_proto PUBLIC unoref_agent_proto unoref_log_proto
                                                  unoref_results_proto)
target_link_libraries(unoref_report_proto PUBLIC unoref_results_proto)
target_compile_options(unoref_report_proto PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(unoref_worker_proto PUBLIC unoref_log_proto)
target_link_libraries(unoref_contest_proto PUBLIC unoref_service_proto)
foreach(name service contest worker)
  target_link_libraries(unoref_${name}_grpc PUBLIC unoref_${name}_proto gRPC::grpc++)
  # No match waits for these.
  target_compile_options(unoref_${name}_proto PRIVATE $<$<CONFIG:Release>:-O1>
                                                      $<$<CONFIG:Debug>:-O0>)
  target_compile_options(unoref_${name}_grpc PRIVATE -O0)
endforeach()
