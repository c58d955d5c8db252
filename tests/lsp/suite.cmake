# These drive the real executable, as an editor or a script does.
file(GLOB lsp_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(path IN LISTS lsp_tests)
    get_filename_component(module ${path} NAME_WE)
    string(REPLACE "test_" "lsp." name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "SLANGLENS=$<TARGET_FILE:slanglens>;SLANGLENS_VERIFY=1")
endforeach()
add_test(NAME lsp.wander COMMAND Python3::Interpreter -B wander.py $<TARGET_FILE:slanglens> --seeds 0 8 --rounds 8 --patience 120
    WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    add_library(crash_on_word MODULE ${PROJECT_SOURCE_DIR}/tests/support/crash_on_word.cpp)
    set_property(TEST lsp.crashes APPEND PROPERTY ENVIRONMENT CRASH_ON_WORD=$<TARGET_FILE:crash_on_word>)
else()
    set_tests_properties(lsp.crashes PROPERTIES DISABLED ON)
endif()
