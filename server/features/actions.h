// Quick fixes, code actions and code lenses.
#pragma once

#include "pipeline/views.h"
#include "server/features/document.h"

namespace slanglens::server {

/// Something to do with the function whose name is at `subject`, which takes too long to do in advance.
struct Command {
    enum class Kind : uint8_t { ShowView, Gradcheck, InsertDerivative, Render, RecordExample };
    Kind kind = Kind::ShowView;
    std::string title;
    /// Not valid for the whole file.
    FileRange subject;
    std::string view;
    /// Set when the function is an entry point.
    std::string entry;
};

struct CodeAction {
    std::string title;
    std::vector<TextEdit> edits;
    /// What it fixes, if anything.
    std::optional<Diagnostic> diagnostic;
    bool isPreferred = false;
};

/// For the diagnostics that touch the range.
std::vector<CodeAction> quickFixes(const Document& document, FileRange range);
std::vector<CodeAction> refactorings(const Document& document, FileRange range);
/// For the function around the offset, or else for the file.
std::vector<Command> commandsAt(const Document& document, uint32_t offset);
/// The choices behind a ShowView that names no view.
std::vector<const pipeline::View*> viewsToOffer(const Document& document, std::optional<uint32_t> offset);
std::vector<Command> codeLenses(const Document& document);

}  // namespace slanglens::server
