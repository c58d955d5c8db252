add_test(NAME programs COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/run.py $<TARGET_FILE:slanglens>)
