add_library(slanglens_options INTERFACE)
target_link_libraries(slanglens_options INTERFACE Threads::Threads)
target_include_directories(slanglens_options SYSTEM INTERFACE ${FMT_INCLUDE_DIR} ${ROBIN_MAP_INCLUDE_DIR} ${JSON_INCLUDE_DIR})
target_include_directories(slanglens_options INTERFACE ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR})
if(WIN32)
    target_compile_definitions(slanglens_options INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00
        YAML_CPP_STATIC_DEFINE)
endif()
if(MSVC)
    # 4068 and 5030 are about the pragmas and attributes that are only hints to GCC and Clang.
    target_compile_options(slanglens_options INTERFACE /utf-8 /Zc:preprocessor /Zc:__cplusplus /bigobj /wd4068 /wd5030)
else()
    # -Wpedantic keeps out the extensions that MSVC lacks.
    target_compile_options(slanglens_options INTERFACE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
        $<$<BOOL:${SLANGLENS_WERROR}>:-Werror>)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # At -O2, GCC 12 raises these inside the standard library's own strings and optionals.
    target_compile_options(slanglens_options INTERFACE -Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds
        -Wno-stringop-overread -Wno-stringop-overflow)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
endif()

# Makes the library slanglens_NAME from the sources under FOLDER. The other arguments are what it links.
function(slanglens_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(slanglens_${name} STATIC ${sources})
    set_target_properties(slanglens_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(slanglens_${name} PUBLIC slanglens_options ${ARGN})
    if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR EMSCRIPTEN))
        return()
    elseif(name STREQUAL "base" OR (EMSCRIPTEN AND name STREQUAL "interp"))
        # Named through the search path: with an absolute path in it, a clone in another folder would miss ccache.
        target_precompile_headers(slanglens_${name} PRIVATE <cmake/precompiled.h>)
    else()
        target_precompile_headers(slanglens_${name} REUSE_FROM slanglens_base)
    endif()
endfunction()
