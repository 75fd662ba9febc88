unoref_library(replay . unoref_tournament nlohmann_json::nlohmann_json)
add_subdirectory(web)
unoref_library(site site unoref_replay unoref_pages PkgConfig::httplib)
