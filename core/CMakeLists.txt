# A library may use only the ones listed above it.
slanglens_library(base base)
slanglens_library(syntax syntax slanglens_base)
slanglens_library(format format slanglens_syntax)
target_include_directories(slanglens_format SYSTEM PRIVATE ${YAML_CPP_INCLUDE_DIR})
target_link_libraries(slanglens_format PRIVATE ${YAML_CPP_LIBRARY})

add_subdirectory(spirv_grammar)

slanglens_library(sema sema slanglens_syntax slanglens_spirv_grammar)

slanglens_library(ir ir slanglens_base)

add_subdirectory(builtins)

slanglens_library(layout layout slanglens_ir)
slanglens_library(opt opt slanglens_ir)
slanglens_library(lower lower slanglens_sema slanglens_layout slanglens_opt)
slanglens_library(autodiff autodiff slanglens_opt)
slanglens_library(legalize legalize slanglens_opt slanglens_layout)

add_subdirectory(emit)

slanglens_library(interp interp slanglens_opt slanglens_layout)
target_include_directories(slanglens_interp SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
if(NOT MSVC)
    # A fused multiply and add would round in another way. The other two let loops over lanes become wide.
    file(GLOB wide_sources CONFIGURE_DEPENDS interp/run/wide/*.cpp)
    set_source_files_properties(${wide_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno;-fno-trapping-math")
endif()
slanglens_library(debug debug slanglens_interp slanglens_autodiff)
slanglens_library(workspace workspace slanglens_sema slanglens_builtins)
slanglens_library(pipeline pipeline slanglens_workspace slanglens_lower slanglens_autodiff slanglens_emit
    slanglens_interp slanglens_debug)
slanglens_library(eval eval slanglens_pipeline)
slanglens_library(gradcheck gradcheck slanglens_eval)
