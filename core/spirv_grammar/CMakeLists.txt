set(grammar_folder ${SPIRV_HEADERS_INCLUDE_DIR}/spirv/unified1)
set(grammar_tables ${CMAKE_CURRENT_BINARY_DIR}/generated/spirv_grammar.inc)
add_custom_command(OUTPUT ${grammar_tables}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_grammar.py ${grammar_folder} ${grammar_tables}
    DEPENDS generate_grammar.py newer_grammar.txt ${grammar_folder}/spirv.core.grammar.json
    COMMENT "Generating the SPIR-V grammar tables")

slanglens_library(spirv_grammar .)
target_sources(slanglens_spirv_grammar PRIVATE ${grammar_tables})
target_include_directories(slanglens_spirv_grammar PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
