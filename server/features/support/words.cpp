#include "server/features/support/words.h"

#include <algorithm>

#include "base/cancellation.h"
#include "server/features/support/directives.h"
#include "server/features/support/example_places.h"
#include "server/features/support/guesses.h"
#include "syntax/file_tokens.h"
#include "syntax/lexer.h"
#include "workspace/workspace.h"

namespace slanglens::server {
namespace {

using Place = WrittenWord::Place;

bool qualifies(const Token& token) {
    return token.kind == TokenKind::Dot || token.kind == TokenKind::Scope || token.kind == TokenKind::Arrow;
}

/// Reads from behind the `#` to the end of the line.
void readDirective(syntax::Lexer& lexer, Name word, std::vector<WrittenWord>& found) {
    const std::string_view directive = lexer.nextInLine().text.text();
    std::vector<Token> line;
    for (Token token = lexer.nextInLine(); token.kind != TokenKind::EndOfLine; token = lexer.nextInLine())
        line.push_back(token);
    Place place = directive == "define" ? Place::Replacement : directive == "undef" ? Place::Undefinition : Place::Test;
    if (place == Place::Test && !directive.starts_with("if") && !directive.starts_with("elif")) return;
    bool isInParameters = place == Place::Replacement && line.size() > 1 && line[1].kind == TokenKind::LeftParen &&
                          !line[1].hasSpaceBefore;
    for (size_t index = 0; index < line.size(); ++index) {
        isInParameters = isInParameters && line[index].kind != TokenKind::RightParen;
        if (line[index].text != word) continue;
        if (directive == "define" && index == 0) {
            if (line.size() == 1 && !found.empty() && found.back().place == Place::Test)
                found.back().place = Place::Guard;
            found.push_back({line[0].range, Place::Definition});
            continue;
        }
        if (isInParameters) place = Place::Parameter;
        found.push_back({line[index].range, place, index > 0 && qualifies(line[index - 1])});
    }
}

}  // namespace

std::vector<WrittenWord> writtenWords(const std::string& text, FileId file, Name word) {
    std::vector<WrittenWord> found;
    syntax::Lexer lexer(file, text);
    Token before;
    for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; before = token, token = lexer.next()) {
        if (token.kind == TokenKind::Pound && token.startsLine) readDirective(lexer, word, found);
        if (token.text == word) found.push_back({token.range, Place::Code, qualifies(before)});
    }
    return found;
}

std::vector<WrittenWord> writtenWords(Analysis& analysis, const std::string& path, Name word) {
    checkCancelled();
    if (analysis.workspace().findFile(path) == FileId::None && !openDocument(analysis, path)) return {};
    const FileId file = analysis.workspace().findFile(path);
    return writtenWords(analysis.sources().file(file).text(), file, word);
}

std::vector<WrittenWord> macroWordsInExamples(const Document& document, Name word) {
    std::vector<WrittenWord> found;
    for (const syntax::MacroUse& use : macroUsesInExamples(document, wholeOf(document))) {
        if (word == textOf(document.sources(), use.nameRange)) found.push_back({use.nameRange});
    }
    return found;
}

std::optional<WrittenWord> macroWordAt(const Document& document, uint32_t offset) {
    const FileRange word = wordAt(document, offset);
    const Name name(textOf(document.sources(), word));
    if (name.empty() || name == "defined") return std::nullopt;
    if (!macroUsesInExamples(document, word).empty() && macroAt(document, offset)) return WrittenWord{word};
    const std::vector<WrittenWord> all = writtenWords(document.source().text(), document.file, name);
    const auto found = std::ranges::find(all, word, &WrittenWord::range);
    if (found == all.end() || found->place == Place::Parameter) return std::nullopt;
    if ((found->place != Place::Code && found->place != Place::Replacement) || macroAt(document, offset)) return *found;
    const std::vector<syntax::MacroDefinition>& macros = recordOf(document).macros;
    const bool isDefined = std::ranges::find(macros, name, &syntax::MacroDefinition::name) != macros.end();
    return isDefined && isUnseen(document, word) ? std::optional(*found) : std::nullopt;
}

MacroReach::MacroReach(const FileGraph& graph, const Document& start, Name name) {
    const FileGraph::Paths holders = graph.filesWith(name.text());
    FileGraph::Paths reached{start.path()};
    for (size_t count = 0; count != reached.size();) {
        count = reached.size();
        files = graph.withHeaders(graph.withIncluders(reached));
        std::ranges::set_intersection(files, holders, std::inserter(reached, reached.end()));
    }
    modules = graph.modulesReading(reached);
    const auto plain = plainTokens(modules, name);
    for (const std::string& path : reached) {
        for (const WrittenWord& word : writtenWords(start.analysis, path, name)) {
            if (word.place != Place::Parameter && !plain.contains({word.range.file, word.range.begin}))
                words.push_back(word);
        }
        if (const std::optional<Document> document = openDocument(start.analysis, path))
            std::ranges::copy(macroWordsInExamples(*document, name), std::back_inserter(words));
    }
}

std::set<std::pair<FileId, uint32_t>> plainTokens(const std::vector<Document>& modules, Name word) {
    std::set<std::pair<FileId, uint32_t>> found;
    for (const Document& module : modules) {
        for (const syntax::ParsedFile* file : module.module.files) {
            for (const Token& token : file->tokens->all) {
                if (token.text == word && !token.isFromMacro) found.emplace(token.range.file, token.range.begin);
            }
        }
    }
    return found;
}

}  // namespace slanglens::server
