# -DSLANGLENS_COVERAGE=ON counts how often each line of core/ runs. It needs Clang; `./dev coverage` reads the counts.
option(SLANGLENS_COVERAGE "Count the lines of core/ that run" OFF)
if(NOT SLANGLENS_COVERAGE)
    return()
endif()

# With `%m`, all the runs of one program add to one file.
set(counting -fprofile-instr-generate=${CMAKE_BINARY_DIR}/counts/%m.profraw)
add_compile_options(${counting} -fcoverage-mapping -Wno-deprecated-declarations "SHELL:-Xclang -fno-pch-timestamp")
add_link_options(${counting})

function(slanglens_save_counts)
    target_sources(slanglens PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/save_counts.cpp)
    target_link_options(slanglens PRIVATE LINKER:--wrap=_Exit)
endfunction()
cmake_language(DEFER CALL slanglens_save_counts)
