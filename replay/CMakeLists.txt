unoref_library(replay . unoref_tournament unoref_results_proto nlohmann_json::nlohmann_json)
add_subdirectory(web)
unoref_library(site site unoref_replay unoref_pages unoref_service_proto PkgConfig::microhttpd)
