cmake_minimum_required(VERSION 3.25)
project(slanglens VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(SLANGLENS_TESTS "Build the tests" ON)
option(SLANGLENS_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(core)
add_subdirectory(protocol)
add_subdirectory(server)
if(SLANGLENS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
