# What can be said of the generated code with no consumer installed. `./dev test-targets` says more.
add_test(NAME targets.programs COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/run.py $<TARGET_FILE:slanglens>
    spirv glsl hlsl wgsl metal cpp cuda torch slang --no-consumers)
add_test(NAME targets.stages COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/draw/compile_cases.py
    $<TARGET_FILE:slanglens>)
add_test(NAME targets.lists COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/lists.py $<TARGET_FILE:slanglens>)
set_tests_properties(targets.programs targets.stages PROPERTIES ENVIRONMENT SLANGLENS_VERIFY=1)
add_test(NAME targets.processor COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/draw/processor.py
    $<TARGET_FILE:slanglens>)
