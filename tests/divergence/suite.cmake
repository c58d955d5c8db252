add_test(NAME divergence COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/run.py $<TARGET_FILE:slanglens>)
