unoref_library(replay . unoref_tournament nlohmann_json::nlohmann_json)
