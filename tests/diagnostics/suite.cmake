add_test(NAME diagnostics COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/run.py $<TARGET_FILE:slanglens>)
add_test(NAME diagnostics.all-tested COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/gate.py)
