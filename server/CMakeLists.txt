# A library may use only the ones listed above it.
slanglens_library(system system slanglens_base)
slanglens_library(project project slanglens_system slanglens_workspace)
slanglens_library(data data slanglens_system ${ZLIB_LIBRARY})
target_include_directories(slanglens_data SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYEXR_INCLUDE_DIR})
set_source_files_properties(data/exr_library.cpp data/stb_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
slanglens_library(vulkan vulkan slanglens_system slanglens_interp ${CMAKE_DL_LIBS})
target_include_directories(slanglens_vulkan SYSTEM PRIVATE ${VOLK_INCLUDE_DIR} ${SPIRV_HEADERS_INCLUDE_DIR})
slanglens_library(run run slanglens_data slanglens_vulkan slanglens_gradcheck)
slanglens_library(features features slanglens_run slanglens_project slanglens_format slanglens_pipeline slanglens_gradcheck)
slanglens_library(lsp lsp slanglens_features slanglens_protocol)
slanglens_library(dap dap slanglens_features slanglens_protocol)
slanglens_library(cli cli slanglens_lsp slanglens_dap)
target_include_directories(slanglens_cli SYSTEM PRIVATE ${CLI11_INCLUDE_DIR})

file(GLOB diagnostic_tables CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/base/diagnostics/*.h)
set(wordings ${CMAKE_CURRENT_BINARY_DIR}/wordings.cpp)
add_custom_command(OUTPUT ${wordings}
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/scripts/diagnostics-page --source ${wordings}
    DEPENDS ${PROJECT_SOURCE_DIR}/scripts/diagnostics-page ${diagnostic_tables})
target_sources(slanglens_cli PRIVATE ${wordings})
set_source_files_properties(system/version.cpp PROPERTIES COMPILE_DEFINITIONS SLANGLENS_VERSION="${PROJECT_VERSION}")

add_executable(slanglens main.cpp)
# Threads get the stack that the executable asks for, which is by default an eighth of what Linux gives.
if(MSVC)
    target_sources(slanglens PRIVATE slanglens.manifest)
    target_link_options(slanglens PRIVATE /STACK:16777216)
elseif(MINGW)
    target_sources(slanglens PRIVATE slanglens.rc)
    target_link_options(slanglens PRIVATE -Wl,--stack,16777216)
endif()
target_link_libraries(slanglens PRIVATE slanglens_cli)
set_target_properties(slanglens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
