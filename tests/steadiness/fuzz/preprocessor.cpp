// Fuzzes the lexer and the preprocessor. What follows a form feed in the input is the file that `#include` finds.
#include "syntax/preprocessor.h"

#include <cstdint>
#include <cstdlib>

#include "syntax/lexer.h"

namespace {

using namespace slanglens;

class OneInclude final : public syntax::IncludeResolver {
public:
    explicit OneInclude(FileId file) : file_(file) {}
    FileId findInclude(FileId, std::string_view path, SourceRange, Diagnostics&) override {
        return path.empty() ? FileId::None : file_;
    }

private:
    FileId file_;
};

void requireInside(const SourceManager& sources, FileRange range) {
    if (range.valid() && (range.begin > range.end || range.end > sources.file(range.file).text().size())) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    const std::string text(data, data + size);
    const size_t cut = std::min(text.find('\f'), size);
    SourceManager sources;
    const FileId file = sources.addFile("/main.slang", text.substr(0, cut));
    OneInclude includes(sources.addFile("/included.slangh", text.substr(cut)));
    syntax::PreprocessorOptions options;
    options.includes = &includes;

    const syntax::Preprocessed result = syntax::preprocess(sources, file, options);
    if (result.tokens.back().kind != syntax::TokenKind::EndOfFile) std::abort();
    for (const syntax::Token& token : result.tokens) requireInside(sources, token.range);
    for (const Diagnostic& found : result.diagnostics.items()) requireInside(sources, sources.resolve(found.range));
    for (const FileRange range : result.record.inactive) requireInside(sources, range);
    for (const syntax::MacroDefinition& macro : result.record.macros) requireInside(sources, macro.range);
    for (const syntax::Token& token : syntax::lexWithComments(file, sources.file(file).text()))
        requireInside(sources, token.range);
    syntax::printTokens(sources, result.tokens);
    return 0;
}
