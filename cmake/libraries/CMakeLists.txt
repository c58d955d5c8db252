# The libraries that a cross build links, from the unpacked sources in SOURCES. `scripts/cross-build` runs this.
cmake_minimum_required(VERSION 3.25)
project(slanglens_libraries LANGUAGES C CXX)
set(CMAKE_BUILD_TYPE Release)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG -w")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -w")
if(EMSCRIPTEN)
    add_compile_options(-Os)
else()
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
endif()

file(GLOB zlib ${SOURCES}/zlib-*/*.c)
list(FILTER zlib EXCLUDE REGEX "/gz[a-z]*\\.c$")
add_library(z STATIC ${zlib})

file(GLOB yaml ${SOURCES}/yaml-cpp-*)
set(YAML_CPP_BUILD_TOOLS OFF CACHE BOOL "")
add_subdirectory(${yaml} yaml-cpp)

file(GLOB SPIRV-Headers_SOURCE_DIR ${SOURCES}/spirv-headers-*)
file(GLOB tools ${SOURCES}/spirv-tools-*)
set(SPIRV_SKIP_EXECUTABLES ON CACHE BOOL "")
set(SPIRV_WERROR OFF CACHE BOOL "")
add_subdirectory(${tools} spirv-tools)
# Most of its time goes into reading the same headers for each file.
target_precompile_headers(SPIRV-Tools-static PRIVATE ${tools}/source/val/validation_state.h ${tools}/source/val/validate.h)
if(EMSCRIPTEN)
    # It turns exceptions off, and Emscripten would then choose a kind of `longjmp` that the rest cannot have.
    target_compile_options(SPIRV-Tools-static PRIVATE -sSUPPORT_LONGJMP=0)
    set_target_properties(SPIRV-Tools-static PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endif()
