# These drive `slanglens dap`. With DAP_SCHEMA naming the protocol's JSON schema, they hold each message to it.
file(GLOB dap_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(path IN LISTS dap_tests)
    get_filename_component(module ${path} NAME_WE)
    string(REPLACE "test_" "dap." name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT
        "SLANGLENS=$<TARGET_FILE:slanglens>;SLANGLENS_VERIFY=1;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/lsp")
endforeach()
