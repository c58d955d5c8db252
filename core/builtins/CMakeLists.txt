if(CMAKE_CROSSCOMPILING)
    set(SLANGLENS_EMBED "" CACHE FILEPATH "The slanglens_embed of a build for this machine")
    add_executable(slanglens_embed IMPORTED)
    set_target_properties(slanglens_embed PROPERTIES IMPORTED_LOCATION ${SLANGLENS_EMBED})
else()
    file(GLOB embed_sources CONFIGURE_DEPENDS embed/*.cpp)
    add_executable(slanglens_embed ${embed_sources})
    target_link_libraries(slanglens_embed PRIVATE slanglens_syntax)
endif()

file(GLOB library_sources CONFIGURE_DEPENDS *.slang *.slangh)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_library.cpp)
add_custom_command(OUTPUT ${embedded}
    COMMAND slanglens_embed ${embedded} ${library_sources}
    DEPENDS slanglens_embed ${library_sources}
    COMMENT "Embedding the built-in library")

add_library(slanglens_builtins STATIC ${embedded})
target_link_libraries(slanglens_builtins PUBLIC slanglens_options)
