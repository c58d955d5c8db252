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

# Keeps the build short: the common headers are parsed once, and only what runs at each key is optimized.
function(slanglens_tune_sanitized_build)
    set(headers cmake/precompiled.h core/sema/body.h core/sema/conformance.h core/sema/header.h core/sema/lookup.h
        core/sema/program.h core/sema/types.h core/ir/builder.h core/ir/module.h)
    list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/)
    set(plain builtins ir layout opt lower autodiff legalize emit interp pipeline gradcheck cli)
    set(optimized base syntax format sema workspace system project features lsp protocol)
    foreach(group plain optimized)
        list(GET ${group} 0 first)
        target_precompile_headers(slanglens_${first} PRIVATE ${headers})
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
