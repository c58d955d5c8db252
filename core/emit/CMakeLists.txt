slanglens_library(emit . slanglens_legalize slanglens_spirv_grammar slanglens_format)
target_include_directories(slanglens_emit SYSTEM PRIVATE ${SPIRV_HEADERS_INCLUDE_DIR} ${SPIRV_TOOLS_INCLUDE_DIR})
target_link_libraries(slanglens_emit PRIVATE ${SPIRV_TOOLS_LIBRARY} ${CMAKE_DL_LIBS})
