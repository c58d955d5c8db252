#include "server/features/support/example_places.h"

#include <algorithm>

#include "server/features/support/declarations.h"
#include "server/system/text.h"

namespace slanglens::server {

std::vector<eval::Example> examplesIn(const Document& document, FileRange range) {
    const SourceFile& source = document.sources().file(range.file);
    // Most requests are about one place, in a line of code.
    const uint32_t line = source.lineColumn(range.begin).line;
    if (line == source.lineColumn(range.end).line && !trimmed(source.lineText(line)).starts_with("//")) return {};
    std::vector<eval::Example> examples = eval::examplesOf(document.analysis.workspace(), document.module, range.file);
    std::erase_if(examples, [&](const eval::Example& example) {
        return example.function == nullptr || !overlaps(example.range, range);
    });
    return examples;
}

std::optional<eval::Example> exampleAt(const Document& document, uint32_t offset) {
    for (eval::Example& example : examplesIn(document, {document.file, offset, offset})) {
        const auto holdsIt = [&](FileRange piece) { return piece.touches(document.file, offset); };
        if (std::ranges::any_of(example.pieces, holdsIt)) return std::move(example);
    }
    return std::nullopt;
}

std::vector<syntax::MacroUse> macroUsesInExamples(const Document& document, FileRange range) {
    std::vector<syntax::MacroUse> uses;
    for (const eval::Example& example : examplesIn(document, range)) {
        for (const syntax::MacroUse& use : eval::readingOf(example).macroUses) {
            if (overlaps(use.nameRange, range)) uses.push_back(use);
        }
    }
    return uses;
}

}  // namespace slanglens::server
