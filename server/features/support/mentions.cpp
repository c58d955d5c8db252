#include "server/features/support/mentions.h"

#include <algorithm>

#include "base/paths.h"
#include "server/system/files.h"
#include "server/system/text.h"
#include "syntax/lexer.h"
#include "workspace/paths.h"

namespace slanglens::server {

using syntax::Token;
using syntax::TokenKind;

std::vector<std::string> Mention::paths() const {
    if (kind == Kind::Include) {
        std::string path = name;
        std::ranges::replace(path, '\\', '/');
        return {path};
    }
    syntax::Decl reference;
    reference.name = Name(name);
    reference.isQuoted = isQuoted;
    return workspace::pathsNamedBy(reference);
}

std::vector<Mention> includesIn(const std::string& text) {
    std::vector<Mention> found;
    syntax::Lexer lexer(FileId::None, text);
    while (lexer.nextDirective().kind != TokenKind::EndOfFile) {
        if (!(lexer.nextInLine().text == "include")) continue;
        const Token first = lexer.nextInLine();
        if (first.kind != TokenKind::String && first.kind != TokenKind::Less) continue;
        const uint32_t begin = first.range.begin;
        const size_t close = text.find_first_of("\">\n", begin + 1);
        if (close == std::string::npos || text[close] == '\n') continue;
        found.push_back({Mention::Kind::Include, begin, static_cast<uint32_t>(close + 1),
                         text.substr(begin + 1, close - begin - 1), true});
    }
    return found;
}

std::vector<Mention> mentionsIn(const std::string& text) {
    std::vector<Mention> found = includesIn(text);
    syntax::Lexer lexer(FileId::None, text);
    for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; token = lexer.next()) {
        Mention mention;
        switch (token.word) {
        case syntax::Word::Import: mention.kind = Mention::Kind::Import; break;
        case syntax::Word::Include: mention.kind = Mention::Kind::Part; break;
        case syntax::Word::Implementing: mention.kind = Mention::Kind::Implementing; break;
        case syntax::Word::Module: mention.kind = Mention::Kind::Module; break;
        default: continue;
        }
        Token part = lexer.next();
        mention.begin = part.range.begin;
        mention.isQuoted = part.kind == TokenKind::String;
        for (; part.kind == TokenKind::Identifier || part.kind == TokenKind::Dot || part.kind == TokenKind::String;
             part = lexer.nextInLine()) {
            const std::string_view written = part.text.text();
            mention.name += part.kind == TokenKind::String ? written.substr(1, written.size() - 2) : written;
            mention.end = part.range.end;
        }
        if (!mention.name.empty() && (part.kind == TokenKind::Semicolon || part.kind == TokenKind::EndOfLine))
            found.push_back(std::move(mention));
    }
    return found;
}

std::string importSpelling(const std::string& relative) {
    std::string dotted = relative.substr(0, relative.rfind('.'));
    // A name's underscores are tried all as they are, or all as hyphens.
    if (dotted.find('_') == std::string::npos) std::ranges::replace(dotted, '-', '_');
    if (!std::ranges::all_of(split(dotted, '/'), isIdentifier)) return '"' + relative + '"';
    std::ranges::replace(dotted, '/', '.');
    return dotted;
}

std::vector<std::string> searchFolders(Project& project, const std::string& from) {
    std::vector<std::string> folders = project.settingsFor(from).searchPaths;
    if (isAbsolutePath(from)) folders.insert(folders.begin(), parentPath(from));
    return folders;
}

std::string targetOf(Analysis& analysis, const std::string& from, const Mention& mention) {
    const std::vector<std::string> paths = mention.paths();
    for (const std::string& folder : searchFolders(analysis.project(), from)) {
        for (const std::string& relative : paths) {
            const std::string path = joinPath(folder, relative);
            if (isFile(path) || analysis.buffer(path) != nullptr) return canonicalPath(path);
        }
    }
    const auto nearness = [&](const std::string& path) {
        return std::count(path.begin(), std::ranges::mismatch(path, from).in1, '/');
    };
    std::string nearest;
    for (const std::string& relative : paths) {
        for (const std::string& path : analysis.project().findBySuffix(from, relative)) {
            if (path != from && (nearest.empty() || nearness(path) > nearness(nearest))) nearest = path;
        }
    }
    return nearest;
}

}  // namespace slanglens::server
