slanglens_library(protocol . $<$<BOOL:${WIN32}>:ws2_32> $<$<BOOL:${WIN32}>:mswsock>)
target_include_directories(slanglens_protocol SYSTEM PRIVATE ${ASIO_INCLUDE_DIR})
