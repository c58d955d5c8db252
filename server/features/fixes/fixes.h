// What the quick fixes share, and their groups.
#pragma once

#include "server/features/actions.h"
#include "server/features/support/declarations.h"

namespace slanglens::server {

/// What a fix may do besides removing its diagnostic. One that does more is not offered.
enum class Effect : uint8_t {
    None,
    /// It drops a derivative, so an editor must never apply it unasked.
    DropsDerivative,
    /// It lets code be checked that could not be, so errors may show on other lines.
    Uncovers,
    /// It starts something that the user has to finish, which may show as errors anywhere.
    LeavesWork,
};

struct Candidate {
    CodeAction action;
    Effect effect = Effect::None;
};

/// One diagnostic, and the fixes that have been found for it.
struct Problem {
    const Document& document;
    const Diagnostic& diagnostic;
    FileRange range;
    std::vector<Candidate>& candidates;

    bool is(std::string_view code) const { return diagnostic.kind->code == code; }
    bool says(std::string_view words) const { return diagnostic.message.find(words) != std::string::npos; }
    /// The parts of the message that are in quotes or backticks.
    std::vector<std::string_view> quotes() const;
    /// Of those that pass their trial, the first is the preferred one, and the first of each title is offered.
    void offer(std::string title, std::vector<TextEdit> edits, Effect effect = Effect::None) const;
};

void fixNames(const Problem& problem);
void fixMissingMembers(const Problem& problem, const Diagnostics& all);
void fixDerivatives(const Problem& problem);
void fixLateGuard(const Problem& problem);
void fixLoopBound(const Problem& problem);
void fixOlderForms(const Problem& problem);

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
