file(GLOB library_sources CONFIGURE_DEPENDS *.slang *.slangh)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_library.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DOUTPUT=${embedded}
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${library_sources} embed.cmake
    COMMENT "Embedding the built-in library")

slanglens_library(builtins . slanglens_base)
target_sources(slanglens_builtins PRIVATE ${embedded})
