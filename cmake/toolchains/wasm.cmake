# conda-forge's Emscripten, which must be on PATH. cmake/wasm.cmake has the rest.
find_program(EMCC emcc REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(REAL_PATH ${EMCC} emcc)
cmake_path(GET emcc PARENT_PATH emscripten)
include(${emscripten}/cmake/Modules/Platform/Emscripten.cmake)
# Everything that is linked must agree on these.
set(CMAKE_C_FLAGS_INIT "-pthread -fwasm-exceptions -msimd128")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
# Trying a link takes seconds.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
