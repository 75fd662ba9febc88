unoref_library(sdk src unoref_agent_grpc gRPC::grpc++_reflection
               PkgConfig::utf8proc Threads::Threads)
target_include_directories(unoref_sdk PUBLIC include)
target_compile_features(unoref_sdk PUBLIC cxx_std_20)

add_executable(counting_bot example/counting_bot.cc)
target_link_libraries(counting_bot PRIVATE unoref_sdk)
