find_package(GTest REQUIRED)

# Makes the test program test_NAME from the sources in unit/NAME. The other arguments are what it links.
function(slanglens_unit_test name)
    file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/unit/${name}/*.cpp)
    add_executable(test_${name} ${sources})
    target_link_libraries(test_${name} PRIVATE GTest::gtest_main ${ARGN})
    add_test(NAME unit.${name} COMMAND test_${name})
    set_tests_properties(unit.${name} PROPERTIES ENVIRONMENT SLANGLENS_VERIFY=1)
endfunction()

# Each suite registers itself in a file of its own.
file(GLOB_RECURSE suites CONFIGURE_DEPENDS suite.cmake)
foreach(suite IN LISTS suites)
    include(${suite})
endforeach()
