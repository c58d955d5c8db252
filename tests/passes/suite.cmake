add_executable(run_passes ${CMAKE_CURRENT_LIST_DIR}/main.cpp ${CMAKE_CURRENT_LIST_DIR}/cases.cpp
    ${CMAKE_CURRENT_LIST_DIR}/functions.cpp ${CMAKE_CURRENT_LIST_DIR}/sources.cpp)
target_link_libraries(run_passes PRIVATE slanglens_pipeline)
add_test(NAME passes COMMAND run_passes cases ${CMAKE_CURRENT_LIST_DIR})
file(GLOB stage_programs CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/../targets/programs/*.slang)
add_test(NAME passes.text COMMAND run_passes round-trip ${stage_programs})
add_test(NAME passes.functions COMMAND run_passes functions)
set_tests_properties(passes passes.functions passes.text PROPERTIES ENVIRONMENT SLANGLENS_VERIFY=1)
