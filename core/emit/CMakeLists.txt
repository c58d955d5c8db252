set(grammar_folder ${SPIRV_HEADERS_INCLUDE_DIR}/spirv/unified1)
set(grammar_tables ${CMAKE_CURRENT_BINARY_DIR}/generated/spirv_grammar.inc)
add_custom_command(OUTPUT ${grammar_tables}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/spirv/generate_grammar.py ${grammar_folder} ${grammar_tables}
    DEPENDS spirv/generate_grammar.py spirv/newer_grammar.txt ${grammar_folder}/spirv.core.grammar.json
    COMMENT "Generating the SPIR-V grammar tables")

slanglens_library(emit . slanglens_legalize)
target_sources(slanglens_emit PRIVATE ${grammar_tables})
target_include_directories(slanglens_emit PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_include_directories(slanglens_emit SYSTEM PRIVATE ${SPIRV_HEADERS_INCLUDE_DIR})
target_link_libraries(slanglens_emit PRIVATE SPIRV-Tools-static)
