# How the WebAssembly build is optimized and linked. docs/internals/webassembly.md gives the reasons.
if(NOT EMSCRIPTEN)
    return()
endif()

# It is downloaded, so only the interpreter is optimized for speed.
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")
# With a time in it, the precompiled header would defeat ccache.
add_compile_options("SHELL:-Xclang -fno-pch-timestamp" -Wno-deprecated-declarations -Wno-deprecated-literal-operator)

function(slanglens_finish_wasm)
    set(library ${PROJECT_SOURCE_DIR}/server/system/wasm/library.js)
    target_compile_options(slanglens_interp PRIVATE -O2)
    set_target_properties(slanglens PROPERTIES OUTPUT_NAME runtime LINK_DEPENDS ${library})
    # Above -O1 the link runs Binaryen's optimizer, which takes minutes.
    target_link_options(slanglens PRIVATE -O1 --js-library=${library} -Wno-version-check
        -sENVIRONMENT=node,worker -sMODULARIZE -sPROXY_TO_PTHREAD -sFILESYSTEM=0 -sAUTO_NATIVE_LIBRARIES=0
        -sMALLOC=mimalloc -sINITIAL_MEMORY=2047MB -sABORTING_MALLOC=0
        -sSTACK_SIZE=8MB -sDEFAULT_PTHREAD_STACK_SIZE=8MB -sSTACK_OVERFLOW_CHECK=2)
endfunction()
cmake_language(DEFER CALL slanglens_finish_wasm)
