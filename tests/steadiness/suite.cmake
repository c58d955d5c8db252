file(GLOB replay_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/replay/*.cpp)
add_executable(replay_typing ${replay_sources})
target_link_libraries(replay_typing PRIVATE slanglens_lsp)
add_test(NAME typing COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/replay.py $<TARGET_FILE:replay_typing>
    --requests 30000)
add_test(NAME limits COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/limits.py $<TARGET_FILE:slanglens>)
add_test(NAME operands COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_LIST_DIR}/operands.py $<TARGET_FILE:slanglens>)

# Makes fuzz_NAME from fuzz/NAME.cpp. The other arguments are what it links.
function(slanglens_fuzzer name)
    add_executable(fuzz_${name} ${CMAKE_CURRENT_LIST_DIR}/fuzz/${name}.cpp)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
    target_compile_options(fuzz_${name} PRIVATE -O1)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endfunction()

if(SLANGLENS_SANITIZE STREQUAL "address")
    # The linker keeps the first copy of each template, which is the program's own.
    target_compile_options(replay_typing PRIVATE -O1)
    slanglens_fuzzer(preprocessor slanglens_syntax)
    slanglens_fuzzer(checker slanglens_workspace)
    target_sources(fuzz_checker PRIVATE ${CMAKE_CURRENT_LIST_DIR}/fuzz/token_mutator.cpp)
    slanglens_fuzzer(framing slanglens_protocol)
endif()
