// What the quick fixes share, and their groups.
#pragma once

#include "server/features/actions.h"
#include "server/features/support/declarations.h"

namespace slanglens::server {

/// One diagnostic, and the fixes that have been found for it.
struct Problem {
    const Document& document;
    const Diagnostic& diagnostic;
    FileRange range;
    std::vector<CodeAction>& actions;

    bool is(std::string_view code) const { return diagnostic.kind->code == code; }
    bool says(std::string_view words) const { return diagnostic.message.find(words) != std::string::npos; }
    /// The parts of the message that are in quotes or backticks.
    std::vector<std::string_view> quotes() const;
    /// The first that is offered is the preferred one.
    void offer(std::string title, std::vector<TextEdit> edits) const;
};

void fixNames(const Problem& problem);
void fixMissingSemicolon(const Problem& problem);
void fixMissingMembers(const Problem& problem, const Diagnostics& all);
void fixDerivatives(const Problem& problem);

/// The white space that starts the line of the place.
std::string indentAt(const SourceManager& sources, FileRange place);
/// Inserts text that has `\n` line endings, with those of the file.
TextEdit insertion(const SourceManager& sources, FileId file, uint32_t offset, std::string_view text);
/// Puts an attribute before a declaration or a statement, on a line of its own if that starts one.
TextEdit withAttribute(const SourceManager& sources, FileRange place, std::string_view attribute);
/// Puts a declaration behind another, with its indentation.
TextEdit declaredAfter(const Decl* decl, std::string_view text);
/// Whether an edit may change it.
bool isEditable(const Decl* decl);

}  // namespace slanglens::server
