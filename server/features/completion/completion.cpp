// Choosing what kind of thing to complete.
#include "server/features/completion/candidates.h"

namespace slanglens::server {

Completions complete(const Document& document, uint32_t offset, bool isAutomatic) {
    const Cursor cursor(document, offset);
    if (cursor.isInComment) return {cursor.word};
    for (const auto source : {completePath, completeAttribute}) {
        if (std::optional<Completions> found = source(document, cursor)) return *found;
    }
    if (cursor.isInLiteral) return {cursor.word};
    const TokenKind previous = cursor.before().kind;
    if (previous == TokenKind::Dot || previous == TokenKind::Scope) return completeMember(document, cursor);
    if (previous == TokenKind::Arrow) {
        Completions members = completeMember(document, cursor);
        if (!members.items.empty()) return members;
    }
    for (const auto source : {completeDirective, completeCapability, completeSemantic}) {
        if (std::optional<Completions> found = source(document, cursor)) return *found;
    }
    return isAutomatic ? Completions{cursor.word} : completeInScope(document, cursor);
}

}  // namespace slanglens::server
