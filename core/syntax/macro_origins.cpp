#include "syntax/macro_origins.h"

#include <algorithm>

#include "base/diagnostics/syntax.h"
#include "syntax/file_tokens.h"

namespace slanglens::syntax {

void moveErrorsIntoMacros(ParsedFile& file, const PreprocessorOptions& options) {
    const FileTokens& tokens = *file.tokens;
    const auto isMiscount = [](const Diagnostic& error) { return error.kind == &diag::macroArgumentCount; };
    const auto tokenOf = [&](const Diagnostic& error) {
        const Token* token = error.severity == Severity::Error && error.range.segment == tokens.header
                                 ? tokens.tokenAt(error.range)
                                 : nullptr;
        return token != nullptr && token->isFromMacro ? token : nullptr;
    };
    const auto mayMove = [&](const Diagnostic& error) { return isMiscount(error) || tokenOf(error) != nullptr; };
    if (std::ranges::none_of(file.diagnostics.items(), mayMove)) return;

    const Preprocessed again = preprocessKeepingOrigins(tokens.sources, file.file, options);
    // `__LINE__` in a macro has another value this time, and may have chosen other code.
    if (again.tokens.size() != tokens.all.size()) return;
    const std::vector<Diagnostic>& repeated = again.diagnostics.items();
    auto miscount = repeated.begin();
    Diagnostics moved;
    for (Diagnostic error : file.diagnostics.items()) {
        FileRange origin;
        if (const Token* token = tokenOf(error)) {
            origin = again.tokens[static_cast<size_t>(token - tokens.all.data())].range;
        } else if (isMiscount(error) &&
                   (miscount = std::find_if(miscount, repeated.end(), isMiscount)) != repeated.end()) {
            origin = tokens.sources.resolve(miscount++->range);
        }
        const FileRange use = tokens.sources.resolve(error.range);
        if (origin.valid() && origin.file == use.file && origin != use)
            error.note(std::exchange(error.range, tokens.sources.bytes(origin)), "in the macro that is used here");
        moved.add(std::move(error));
    }
    file.diagnostics = std::move(moved);
}

}  // namespace slanglens::syntax
