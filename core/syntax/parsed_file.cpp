// The ways into the parser, and the splitting of a file's tokens into segments.
#include <algorithm>

#include "syntax/body_splice.h"
#include "syntax/file_tokens.h"
#include "syntax/lexer.h"
#include "syntax/macro_origins.h"
#include "syntax/parse_tokens.h"
#include "syntax/parser/grammar.h"
#include "syntax/reread.h"

namespace slanglens::syntax {
namespace {

/// A file's tokens and the tree of its header, before they have positions.
struct Reading {
    Preprocessed text;
    std::vector<BodyTokens> bodies;
    const Decl* root = nullptr;
};

Reading read(Preprocessed text, SegmentId header, Arena& arena) {
    Reading reading{std::move(text), {}, nullptr};
    const Tokens tokens = reading.text.tokens;
    Parser parser(tokens.first(tokens.size() - 1), tokens.back(), header, arena, reading.text.diagnostics);
    parser.version = reading.text.version;
    parser.skipBodiesInto(reading.bodies);
    // Indentation then decides where bodies end, so an edit in one may move the end of another.
    if (!parser.areBracesMatched()) reading.text.history = nullptr;
    reading.root = parseFileDeclarations(parser);
    return reading;
}

/// Calls `visit` with each run of header tokens: those before the first body's inside, between two, and after.
template <typename Visit>
void forEachHeaderRun(Tokens tokens, const std::vector<BodyTokens>& bodies, Visit visit) {
    size_t begin = 0;
    for (const BodyTokens& body : bodies) {
        visit(tokens.subspan(begin, body.begin + 1 - begin));
        begin = std::max(body.end - 1, body.begin + 1);
    }
    visit(tokens.subspan(begin));
}

bool haveSameHeader(const FileTokens& old, const Reading& reading) {
    if (old.bodies.size() != reading.bodies.size()) return false;
    std::vector<Tokens> runs;
    runs.reserve(old.bodies.size() + 1);
    forEachHeaderRun(old.all, old.bodies, [&](Tokens run) { runs.push_back(run); });
    size_t index = 0;
    bool isSame = true;
    forEachHeaderRun(reading.text.tokens, reading.bodies, [&](Tokens run) {
        // The last token of an unclosed body stands in for its brace, and may be anything.
        const size_t skipped = index == 0 ? 0 : 1;
        const Tokens before = runs[index++];
        isSame = isSame && parseAlike(before.subspan(skipped), run.subspan(skipped));
    });
    return isSame;
}

/// Gives `file` the tokens and diagnostics of `reading`, whose bodies have their segments.
void adopt(ParsedFile& file, Reading& reading) {
    FileTokens& tokens = *file.tokens;
    tokens.all = std::move(reading.text.tokens);
    tokens.history = std::move(reading.text.history);
    tokens.bodies = std::move(reading.bodies);
    tokens.record = std::move(reading.text.record);
    file.diagnostics = std::move(reading.text.diagnostics);

    size_t headerSize = 0;
    forEachHeaderRun(tokens.all, tokens.bodies, [&](Tokens run) { headerSize += run.size(); });
    std::vector<FileRange> header;
    header.reserve(headerSize);
    forEachHeaderRun(tokens.all, tokens.bodies, [&](Tokens run) {
        for (const Token& token : run) header.push_back(token.range);
    });
    tokens.sources.setPositions(tokens.header, std::move(header));
    tokens.placeBodies();
}

}  // namespace

FileTokens::~FileTokens() {
    sources.removeSegment(header);
    for (const BodyTokens& body : bodies) sources.removeSegment(body.segment);
}

void FileTokens::placeBodies() {
    // The token after a body is where an error about its missing brace goes.
    for (const BodyTokens& body : bodies)
        sources.borrowPositions(body.segment, Tokens(all).first(body.end + 1).subspan(body.begin));
}

FileRange FileTokens::rangeOf(const Body& body) const {
    if (body.block != nullptr) return sources.resolve(body.block->range);
    const BodyTokens& own = bodies[body.index];
    FileRange range = all[own.begin].range;
    const Token& last = all[own.end - 1];
    const Token& next = all[own.end];
    if (last.range.file == range.file) range.end = std::max(range.end, last.range.end);
    if (last.kind != TokenKind::RightBrace && next.range.file == range.file)
        range.end = std::max(range.end, next.range.begin);
    return range;
}

const Token* FileTokens::tokenAt(SourceRange range) const {
    for (const BodyTokens& body : bodies) {
        if (body.segment == range.segment) return &all[std::min(body.begin + range.first, body.end)];
    }
    const Token* found = nullptr;
    size_t index = range.first;
    if (range.segment != header) return nullptr;
    forEachHeaderRun(all, bodies, [&](Tokens run) {
        if (found == nullptr && index < run.size()) found = &run[index];
        index -= run.size();
    });
    return found;
}

std::unique_ptr<ParsedFile> parseFile(SourceManager& sources, FileId file, const PreprocessorOptions& options) {
    std::unique_ptr<ParsedFile> parsed = parseTokens(sources, file, preprocess(sources, file, options));
    moveErrorsIntoMacros(*parsed, options);
    return parsed;
}

std::unique_ptr<ParsedFile> parseTokens(SourceManager& sources, FileId file, Preprocessed text) {
    auto parsed = std::make_unique<ParsedFile>();
    parsed->file = file;
    parsed->tokens = std::make_shared<FileTokens>(sources);
    Reading reading = read(std::move(text), parsed->tokens->header, parsed->arena);
    parsed->version = reading.text.version;
    parsed->root = reading.root;
    for (BodyTokens& body : reading.bodies) body.segment = sources.addSegment();
    adopt(*parsed, reading);
    return parsed;
}

std::optional<std::vector<uint32_t>> updateFile(ParsedFile& file, const FileEdit& edit,
                                                const PreprocessorOptions& options) {
    return updateOrReread(file, edit, options, nullptr);
}

std::optional<std::vector<uint32_t>> updateOrReread(ParsedFile& file, const FileEdit& edit,
                                                    const PreprocessorOptions& options,
                                                    std::unique_ptr<ParsedFile>* replacement) {
    if (std::optional<std::vector<uint32_t>> changed = spliceBody(file, edit)) return changed;
    const FileTokens& old = *file.tokens;
    Arena scratch;
    Preprocessed text = preprocess(old.sources, file.file, options);
    Diagnostics beforeParsing = text.diagnostics;
    Reading reading = read(std::move(text), old.header, scratch);
    if (reading.text.version != file.version || !haveSameHeader(old, reading)) {
        if (replacement != nullptr) {
            reading.text.diagnostics = std::move(beforeParsing);
            *replacement = parseTokens(old.sources, file.file, std::move(reading.text));
            (*replacement)->tokens->unscopedEnums = old.unscopedEnums;
            (*replacement)->tokens->release = old.release;
            moveErrorsIntoMacros(**replacement, options);
        }
        return std::nullopt;
    }
    std::vector<uint32_t> changed;
    for (uint32_t index = 0; index < old.bodies.size(); ++index) {
        BodyTokens& body = reading.bodies[index];
        body.segment = old.bodies[index].segment;
        if (!parseAlike(old.tokensOf(old.bodies[index]),
                        Tokens(reading.text.tokens).first(body.end).subspan(body.begin)))
            changed.push_back(index);
    }
    adopt(file, reading);
    moveErrorsIntoMacros(file, options);
    return changed;
}

const Stmt* parseBody(const ParsedFile& file, const Body& body, std::span<const ParseHint> hints, Arena& arena,
                      Diagnostics& diagnostics) {
    if (body.block != nullptr) return body.block;
    const FileTokens& tokens = *file.tokens;
    const BodyTokens& own = tokens.bodies[body.index];
    Parser parser(tokens.tokensOf(own), tokens.all[own.end], own.segment, arena, diagnostics);
    parser.version = file.version;
    parser.hints = hints;
    return parseBlock(parser);
}

const Expr* parseExpression(std::string_view text, Arena& arena, Diagnostics& diagnostics) {
    const std::string copy(text);
    Lexer lexer(FileId::None, copy);
    std::vector<Token> tokens;
    for (Token token = lexer.next(); token.kind != TokenKind::EndOfFile; token = lexer.next())
        appendSplit(tokens, token);
    Parser parser(tokens, Token(), SegmentId::None, arena, diagnostics);
    const Expr* expr = parseAssignment(parser);
    if (!parser.at(TokenKind::EndOfFile)) parser.expected("the end of the expression");
    return expr;
}

}  // namespace slanglens::syntax
