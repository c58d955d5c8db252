#include "workspace/library_reader.h"

#include <algorithm>

#include "syntax/parse_tokens.h"
#include "workspace/paths.h"

namespace slanglens::workspace {

using builtins::LibraryKey;
using builtins::LibraryToken;

LibraryReader::LibraryReader(FileStore& store)
    : sources_(store.sources()), spellings_(library_.spellings.size()), parts_(library_.parts.size()) {
    for (const builtins::LibraryFile& file : library_.files) files_.push_back(store.find(builtinPath(file.name)));
    emptyFile_ = parse({});
}

void LibraryReader::readDeclarations(Name name, const Declare& declare) {
    readKeyed(library_.declared, name, askedNames_, declare);
}

void LibraryReader::readExtensions(Name target, const Declare& declare) {
    readKeyed(library_.extended, target, askedTargets_, declare);
}

void LibraryReader::readWanted(const std::function<bool(std::string_view)>& isWanted, const Declare& declare) {
    for (const LibraryKey& key : library_.declared) {
        if (parts_[key.part] == nullptr && isWanted(library_.text(key.name))) readPart(key.part, declare);
    }
}

void LibraryReader::readAll(const Declare& declare) {
    for (size_t index = 0; index < parts_.size(); ++index) readPart(index, declare);
}

void LibraryReader::readKeyed(std::span<const LibraryKey> keys, Name name, HashSet<Name>& asked,
                              const Declare& declare) {
    if (asked.contains(name)) return;
    const auto nameOf = [&](const LibraryKey& key) { return library_.text(key.name); };
    for (const LibraryKey& key : std::ranges::equal_range(keys, name.text(), {}, nameOf)) readPart(key.part, declare);
    // Only now, since parsing may throw.
    asked.insert(name);
}

void LibraryReader::readPart(size_t index, const Declare& declare) {
    if (parts_[index] != nullptr) return;
    parts_[index] = parse(library_.parts[index]);
    declare(*parts_[index]);
}

std::unique_ptr<syntax::ParsedFile> LibraryReader::parse(const builtins::LibraryPart& part) {
    syntax::Preprocessed text;
    text.tokens.reserve(part.tokenCount + 1);
    for (const LibraryToken& packed : library_.tokens.subspan(part.firstToken, part.tokenCount))
        text.tokens.push_back(unpack(packed));
    text.tokens.emplace_back().range.file = files_[part.file];
    return syntax::parseTokens(sources_, files_[part.file], std::move(text));
}

syntax::Token LibraryReader::unpack(const LibraryToken& packed) {
    syntax::Token token;
    token.kind = static_cast<syntax::TokenKind>(packed.kind);
    Spelling& spelling = spellings_[packed.spelling];
    if (spelling.text.empty()) {
        spelling.text = Name(library_.text(library_.spellings[packed.spelling]));
        if (token.kind == syntax::TokenKind::Identifier) spelling.word = syntax::wordOf(spelling.text);
    }
    token.text = spelling.text;
    token.word = spelling.word;
    token.range = {files_[packed.file], packed.begin, packed.end};
    token.startsLine = (packed.flags & LibraryToken::StartsLine) != 0;
    token.hasSpaceBefore = (packed.flags & LibraryToken::HasSpaceBefore) != 0;
    token.joinsNext = (packed.flags & LibraryToken::JoinsNext) != 0;
    token.isFromMacro = (packed.flags & LibraryToken::IsFromMacro) != 0;
    return token;
}

}  // namespace slanglens::workspace
