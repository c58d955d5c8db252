slanglens_library(protocol . nlohmann_json::nlohmann_json)
target_include_directories(slanglens_protocol SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
