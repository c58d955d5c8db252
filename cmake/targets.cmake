add_library(slanglens_options INTERFACE)
target_link_libraries(slanglens_options INTERFACE fmt::fmt tsl::robin_map Threads::Threads)
target_include_directories(slanglens_options INTERFACE ${PROJECT_SOURCE_DIR}/core ${PROJECT_SOURCE_DIR})
if(NOT MSVC)
    target_compile_options(slanglens_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers
        $<$<BOOL:${SLANGLENS_WERROR}>:-Werror>)
endif()

# Makes the library slanglens_NAME from the sources under FOLDER. The other arguments are what it links.
function(slanglens_library name folder)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    add_library(slanglens_${name} STATIC ${sources})
    set_target_properties(slanglens_${name} PROPERTIES LINKER_LANGUAGE CXX)
    target_link_libraries(slanglens_${name} PUBLIC slanglens_options ${ARGN})
endfunction()
