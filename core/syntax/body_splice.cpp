#include "syntax/body_splice.h"

#include <algorithm>

#include "syntax/limits.h"
#include "syntax/preprocessor/block.h"
#include "syntax/preprocessor/macros.h"

namespace slanglens::syntax {
namespace {

bool isWritten(const Token& token, TokenKind kind, FileId file) {
    return token.kind == kind && token.range.file == file && !token.isFromMacro && !token.isInMacroCall;
}

bool isWithin(FileRange outer, FileRange inner) {
    return inner.file == outer.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

/// Whether the last token closes the first.
bool isOneBlock(Tokens tokens) {
    size_t depth = 0;
    for (const Token& token : tokens) {
        if (token.kind == TokenKind::LeftBrace) ++depth;
        if (token.kind == TokenKind::RightBrace && --depth == 0) return &token == &tokens.back();
    }
    return false;
}

/// Replaces the items in `place`, and shifts the others.
template <typename Item, typename RangeOf>
void spliceList(std::vector<Item>& items, const std::vector<Item>& added, FileRange place, const FileEdit& edit,
                RangeOf rangeOf) {
    std::erase_if(items, [&](Item& item) { return isWithin(place, rangeOf(item)); });
    const auto next = std::ranges::find_if(
        items, [&](Item& item) { return rangeOf(item).file == place.file && rangeOf(item).begin >= place.end; });
    for (Item& item : items) edit.shift(rangeOf(item));
    items.insert(next, added.begin(), added.end());
}

void spliceRecord(PreprocessorRecord& record, const PreprocessedBlock& block, FileRange place, const FileEdit& edit) {
    spliceList(record.uses, block.uses, place, edit, [](MacroUse& use) -> FileRange& { return use.nameRange; });
    spliceList(record.inactive, block.inactive, place, edit, [](FileRange& range) -> FileRange& { return range; });
    for (MacroDefinition& macro : record.macros) {
        edit.shift(macro.nameRange);
        edit.shift(macro.range);
    }
    for (IncludeRecord& include : record.includes) edit.shift(include.range);
    for (HostUse& use : record.hostUses) {
        edit.shift(use.range);
        edit.shift(use.extent);
    }
    record.warnings.shift(edit);
}

/// The preprocessor's diagnostics count bytes, and not tokens.
Diagnostics shifted(const Diagnostics& diagnostics, const SourceManager& sources, const FileEdit& edit) {
    const SegmentId bytes = sources.bytes({edit.file, 0, 0}).segment;
    const auto shift = [&](SourceRange& range) {
        if (range.segment != bytes) return;
        FileRange place = sources.resolve(range);
        edit.shift(place);
        range = sources.bytes(place);
    };
    Diagnostics result;
    for (Diagnostic diagnostic : diagnostics.items()) {
        shift(diagnostic.range);
        for (RelatedLocation& related : diagnostic.related) shift(related.range);
        result.add(std::move(diagnostic));
    }
    return result;
}

void spliceTokens(FileTokens& tokens, BodyTokens& body, Tokens added, const FileEdit& edit) {
    for (Token& token : std::span(tokens.all).subspan(body.end)) edit.shift(token.range);
    const auto growth = std::ssize(added) - static_cast<ptrdiff_t>(body.end - body.begin);
    const auto end = tokens.all.begin() + body.end;
    growth >= 0 ? tokens.all.insert(end, static_cast<size_t>(growth), Token()) : tokens.all.erase(end + growth, end);
    std::ranges::copy(added, tokens.all.begin() + body.begin);

    for (MacroHistory::Change& change : tokens.history->changes) {
        if (change.tokenCount > body.begin) change.tokenCount += static_cast<size_t>(growth);
    }
    tokens.sources.shiftPositions(tokens.header, edit);
    for (BodyTokens& other : tokens.bodies) {
        if (&other > &body) other.begin += static_cast<uint32_t>(growth);
        if (&other >= &body) other.end += static_cast<uint32_t>(growth);
    }
    tokens.placeBodies();
}

}  // namespace

std::optional<std::vector<uint32_t>> spliceBody(ParsedFile& file, const FileEdit& edit) {
    FileTokens& tokens = *file.tokens;
    if (tokens.history == nullptr) return std::nullopt;
    MacroHistory& history = *tokens.history;
    if (history.repeatedFiles.contains(edit.file) || tokens.record.warnings.isDisturbedBy(edit)) return std::nullopt;
    const auto body = std::ranges::find_if(tokens.bodies, [&](const BodyTokens& each) {
        const Token& open = tokens.all[each.begin];
        const Token& close = tokens.all[each.end - 1];
        return open.range.end <= edit.begin && edit.oldEnd <= close.range.begin &&
               isWritten(open, TokenKind::LeftBrace, edit.file) && isWritten(close, TokenKind::RightBrace, edit.file);
    });
    if (body == tokens.bodies.end()) return std::nullopt;
    const Tokens old = tokens.tokensOf(*body);
    const FileRange place{edit.file, old.front().range.begin, old.back().range.end};
    const std::string& text = tokens.sources.file(edit.file).text();

    // Reading the old text too shows that what the edit removed had no effect outside the body either.
    BlockPlace block{old.front(), body->begin, old.back().range.begin};
    const std::optional<PreprocessedBlock> before = preprocessBlock(tokens.sources, history, edit.oldText, block);
    if (!before || before->tokens.size() != old.size()) return std::nullopt;
    block.close += edit.newEnd - edit.oldEnd;
    const std::optional<PreprocessedBlock> after = preprocessBlock(tokens.sources, history, text, block);
    if (!after || !isOneBlock(after->tokens) || after->nestingMacros != before->nestingMacros) return std::nullopt;
    // Tokens behind the `}` carry the indentation of its line.
    if (after->tokens.back().indent != old.back().indent && !tokens.all[body->end].startsLine) return std::nullopt;
    const size_t expandedTokens = history.expandedTokens - before->expandedTokens + after->expandedTokens;
    if (expandedTokens > maxExpandedTokens || text.size() > maxFileBytes ||
        tokens.all.size() + after->tokens.size() > maxTokens)
        return std::nullopt;

    std::vector<uint32_t> changed;
    if (!parseAlike(old, after->tokens)) changed.push_back(static_cast<uint32_t>(body - tokens.bodies.begin()));
    history.expandedTokens = expandedTokens;
    spliceTokens(tokens, *body, after->tokens, edit);
    spliceRecord(tokens.record, *after, place, edit);
    file.diagnostics = shifted(file.diagnostics, tokens.sources, edit);
    return changed;
}

}  // namespace slanglens::syntax
