#include "workspace/library_parts.h"

#include "syntax/parse_tokens.h"

namespace slanglens::workspace {
namespace {

using builtins::LibraryToken;

FileId fileAt(size_t index) { return static_cast<FileId>(index + 1); }

}  // namespace

LibraryParts& LibraryParts::instance() {
    // Never destroyed: other threads may still be compiling while the process exits.
    static auto* const parts = new LibraryParts;
    return *parts;
}

// A part has a segment for its header and one for each body, and each takes at least two tokens.
LibraryParts::LibraryParts()
    : sources_(SourceManager::forSharing(library_.tokens.size() / 2)),
      spellings_(library_.spellings.size()),
      parts_(library_.parts.size()),
      emptyFile_(parse({})) {}

const syntax::ParsedFile& LibraryParts::part(size_t index) {
    const std::lock_guard lock(mutex_);
    if (parts_[index] == nullptr) parts_[index] = parse(library_.parts[index]);
    return *parts_[index];
}

std::unique_ptr<syntax::ParsedFile> LibraryParts::parse(const builtins::LibraryPart& part) {
    syntax::Preprocessed text;
    text.tokens.reserve(part.tokenCount + 1);
    for (const LibraryToken& packed : library_.tokens.subspan(part.firstToken, part.tokenCount))
        text.tokens.push_back(unpack(packed));
    text.tokens.emplace_back().range.file = fileAt(part.file);
    return syntax::parseTokens(sources_, fileAt(part.file), std::move(text));
}

syntax::Token LibraryParts::unpack(const LibraryToken& packed) {
    syntax::Token token;
    token.kind = static_cast<syntax::TokenKind>(packed.kind);
    Spelling& spelling = spellings_[packed.spelling];
    if (spelling.text.empty()) {
        spelling.text = Name(library_.text(library_.spellings[packed.spelling]));
        if (token.kind == syntax::TokenKind::Identifier) spelling.word = syntax::wordOf(spelling.text);
    }
    token.text = spelling.text;
    token.word = spelling.word;
    token.range = {fileAt(packed.file), packed.begin, packed.end};
    token.startsLine = (packed.flags & LibraryToken::StartsLine) != 0;
    token.hasSpaceBefore = (packed.flags & LibraryToken::HasSpaceBefore) != 0;
    token.joinsNext = (packed.flags & LibraryToken::JoinsNext) != 0;
    token.isFromMacro = (packed.flags & LibraryToken::IsFromMacro) != 0;
    return token;
}

}  // namespace slanglens::workspace
