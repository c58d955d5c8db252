# -DSLANGLENS_SANITIZE=address builds with AddressSanitizer and UBSan, and adds the fuzzers. With `thread`, it builds
# with ThreadSanitizer. Both need Clang.
set(SLANGLENS_SANITIZE "" CACHE STRING "Build with sanitizers: address or thread")
if(NOT SLANGLENS_SANITIZE)
    return()
endif()

if(SLANGLENS_SANITIZE STREQUAL "address")
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    # The counters that guide libFuzzer. Its tracing of comparisons would slow the replay, which shares this build.
    add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
    # AddressSanitizer cannot see an index that is out of bounds but still inside an arena.
    add_compile_definitions(_GLIBCXX_ASSERTIONS)
elseif(SLANGLENS_SANITIZE STREQUAL "thread")
    set(sanitizers -fsanitize=thread)
else()
    message(FATAL_ERROR "SLANGLENS_SANITIZE must be address or thread")
endif()
add_compile_options(${sanitizers} -gline-tables-only -Wno-deprecated-declarations)
# With a time in it, the precompiled header would defeat ccache.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
add_link_options(${sanitizers})

# Keeps the build short: the standard headers are parsed once, and only the front end is optimized.
function(slanglens_tune_sanitized_build)
    set(plain builtins ir layout opt lower autodiff legalize emit interp pipeline gradcheck features lsp cli)
    set(optimized base syntax format sema workspace system project protocol)
    foreach(group plain optimized)
        list(GET ${group} 0 first)
        target_precompile_headers(slanglens_${first} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
        foreach(name IN LISTS ${group})
            if(NOT name STREQUAL first)
                target_precompile_headers(slanglens_${name} REUSE_FROM slanglens_${first})
            endif()
            if(group STREQUAL "optimized" AND SLANGLENS_SANITIZE STREQUAL "address")
                target_compile_options(slanglens_${name} PRIVATE -O1)
            endif()
        endforeach()
    endforeach()
endfunction()
cmake_language(DEFER CALL slanglens_tune_sanitized_build)
