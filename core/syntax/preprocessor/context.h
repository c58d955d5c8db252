// What the parts of the preprocessor share while they read one file.
#pragma once

#include "syntax/preprocessor.h"

namespace slanglens::syntax {

struct PreprocessorContext {
    SourceManager& sources;
    const PreprocessorOptions& options;
    Preprocessed& result;
    /// A limit was passed, so nothing more is read.
    bool isStopped = false;
    /// A token of a macro's body keeps its own range, and does not take that of the use.
    bool keepsOrigins = false;

    SourceRange at(FileRange range) const { return range.valid() ? sources.bytes(range) : SourceRange(); }

    template <typename... Arguments>
    Diagnostic& report(const Token& token, const DiagnosticKind& kind, const Arguments&... arguments) {
        return result.diagnostics.report(at(token.range), kind, arguments...);
    }

    void stop(const Token& token, std::string_view what, size_t limit);
};

}  // namespace slanglens::syntax
