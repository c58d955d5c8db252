# These drive the real executable, as an editor or a script does.
file(GLOB lsp_tests CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
foreach(path IN LISTS lsp_tests)
    get_filename_component(module ${path} NAME_WE)
    string(REPLACE "test_" "lsp." name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "SLANGLENS=$<TARGET_FILE:slanglens>;SLANGLENS_VERIFY=1")
endforeach()
