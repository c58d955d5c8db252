add_library(slanglens_options INTERFACE)
target_link_libraries(slanglens_options INTERFACE tsl::robin_map Threads::Threads)
# Only the headers: core/base/fmt_library.cpp compiles the rest.
target_include_directories(slanglens_options SYSTEM INTERFACE $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
target_include_directories(slanglens_options INTERFACE ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR})
if(NOT MSVC)
    target_compile_options(slanglens_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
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
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND name STREQUAL "base")
        # Named through the search path: with an absolute path in it, a clone in another folder would miss ccache.
        target_precompile_headers(slanglens_base PRIVATE <cmake/precompiled.h>)
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        target_precompile_headers(slanglens_${name} REUSE_FROM slanglens_base)
    endif()
endfunction()
