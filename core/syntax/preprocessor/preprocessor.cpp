// Reading files, and carrying out their directives.
#include "syntax/preprocessor.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/diagnostic_limit.h"
#include "base/diagnostics/common.h"
#include "base/diagnostics/syntax.h"
#include "syntax/effect_files.h"
#include "syntax/lexer.h"
#include "syntax/limits.h"
#include "syntax/literal.h"
#include "syntax/lookalikes.h"
#include "syntax/macro_origins.h"
#include "syntax/preprocessor/block.h"
#include "syntax/preprocessor/directives.h"
#include "syntax/preprocessor/expander.h"
#include "syntax/preprocessor/host_conditions.h"

namespace slanglens::syntax {
namespace {

using enum TokenKind;

struct Conditional {
    Token opener;
    bool wasTaken = false;
    bool hasElse = false;
    std::vector<HostUse> hostUses;
};

struct OpenFile {
    FileId id;
    Lexer lexer;
    std::vector<Conditional> conditionals;
    /// What `#line` said.
    int64_t lineShift = 0;
    std::string presumedPath;
    bool lacksEndif = false;
    bool hasGivenCode = false;
};

bool opensConditional(Name name) { return name == "if" || name == "ifdef" || name == "ifndef"; }
bool continuesConditional(Name name) { return name == "elif" || name == "else" || name == "endif"; }

bool startsWithGuard(const std::string& text) {
    Lexer lexer(FileId::None, text);
    return lexer.next().kind == Pound && opensConditional(lexer.nextInLine().text);
}

void stopAtErrorLimit(PreprocessorContext& context, const Token& token) {
    const std::vector<Diagnostic>& reported = context.result.diagnostics.items();
    if (reported.size() > errorLimit && reported.back().severity == Severity::Error)
        context.stop(token, "the number of errors", errorLimit);
}

class FileReader final : public TokenSource {
public:
    FileReader(PreprocessorContext& context, MacroHistory& history, FileId file)
        : context_(context), history_(history), macros_(context, history) {
        enter(file);
    }

    /// Reads only one block of `text`, and stops at whatever involves the rest.
    FileReader(PreprocessorContext& context, MacroHistory& history, const std::string& text, const BlockPlace& place)
        : context_(context), history_(history), macros_(context, history, place.openIndex), blockEnd_(place.close) {
        files_.push_back({place.open.range.file, Lexer(place.open.range.file, text), {}, 0, {}});
        lexer().resumeAfter(place.open);
    }

    Expander& expander() { return expander_; }
    const MacroTable& macros() const { return macros_; }
    /// Whether an edit anywhere may change what was read in other places.
    bool isFragile() const { return isFragile_; }

    Token nextToken() override {
        while (!files_.empty() && !context_.isStopped) {
            if (!implied_.empty()) {
                const Token token = implied_.back();
                implied_.pop_back();
                return token;
            }
            const Token token = files_.back().lexer.next();
            if (token.range.begin >= blockEnd_) return endBlock(token);
            if (token.kind == Pound && token.startsLine) {
                directive();
                stopAtErrorLimit(context_, token);
            } else if (token.kind == EndOfFile) {
                leave(token);
            } else {
                files_.back().hasGivenCode = true;
                return token;
            }
        }
        return {};
    }

    int64_t presumedLine(FileRange where) const override {
        isFragile_ = true;
        return lineOf(where) + (files_.empty() ? 0 : files_.back().lineShift);
    }

    std::string presumedPath() const override {
        isFragile_ = isFragile_ || isInBlock();
        if (files_.empty()) return {};
        const OpenFile& file = files_.back();
        return file.presumedPath.empty() ? context_.sources.file(file.id).path() : file.presumedPath;
    }

private:
    Lexer& lexer() { return files_.back().lexer; }
    PreprocessorRecord& record() { return context_.result.record; }

    int64_t lineOf(FileRange where) const { return context_.sources.file(where.file).lineColumn(where.begin).line + 1; }
    bool isInBlock() const { return blockEnd_ != UINT32_MAX; }

    Token endBlock(const Token& token) {
        context_.isStopped =
            token.range.begin != blockEnd_ || token.kind != RightBrace || !files_[0].conditionals.empty();
        files_.clear();
        return context_.isStopped ? Token() : token;
    }

    void enter(FileId file) {
        const std::string& text = context_.sources.file(file).text();
        Token start;
        start.range = {file, 0, 0};
        bytesRead_ += text.size();
        if (text.size() > maxFileBytes) {
            context_.stop(start, "the file's size in bytes", maxFileBytes);
        } else if (bytesRead_ > maxBytesRead) {
            context_.stop(start, "the number of bytes that '#include' reads", maxBytesRead);
        } else if (const std::string_view encoding = wideEncodingOf(text); !encoding.empty()) {
            context_.report(start, diag::wideEncoding, encoding);
        } else {
            files_.push_back({file, Lexer(file, text), {}, 0, {}});
            record().warnings.resume(start.range);
        }
    }

    void leave(const Token& end) {
        const OpenFile& file = files_.back();
        if (const FileRange comment = file.lexer.openComment(); comment.valid()) {
            context_.report(end, diag::unexpectedToken, "'*/'", describe(end))
                .note(context_.at(comment), "the comment starts here");
        } else if (file.lexer.lastContinuation().valid()) {
            context_.result.diagnostics.report(context_.at(file.lexer.lastContinuation()), diag::strayBackslash);
        } else if (!file.conditionals.empty()) {
            context_.report(end, diag::unclosedConditional)
                .note(context_.at(file.conditionals.back().opener.range), "the conditional starts here");
        }
        if (file.hasGivenCode && !filesWithCode_.insert(file.id).second) history_.repeatedFiles.insert(file.id);
        files_.pop_back();
        if (!files_.empty()) record().warnings.resume({files_.back().id, lexer().offset(), lexer().offset()});
    }

    /// The rest of the line, with its EndOfLine.
    std::vector<Token> readLine() {
        std::vector<Token> line;
        line.reserve(16);
        do {
            line.push_back(lexer().nextInLine());
        } while (line.back().kind != EndOfLine);
        return line;
    }

    std::vector<Token> readExpandedLine() { return expanded(readLine(), false); }

    std::vector<Token> expanded(Tokens written, bool isCondition) {
        std::vector<Token> line = expander_.expandAll(written.first(written.size() - 1), isCondition);
        line.push_back(written.back());
        return line;
    }

    void expectLineEnd(const Token& name, const Token& found) {
        if (found.kind != EndOfLine) context_.report(found, diag::tokensAfterDirective, name.text);
    }

    /// Reads a line that holds only a macro's name.
    std::optional<Token> readMacroName(const Token& name) {
        const std::vector<Token> line = readLine();
        if (line[0].kind != Identifier) {
            context_.report(line[0], diag::expectedInDirective, "a macro's name", name.text);
            return std::nullopt;
        }
        expectLineEnd(name, line[1]);
        return line[0];
    }

    void directive() {
        const Token name = lexer().nextInLine();
        const Name text = name.text;
        if (name.kind == EndOfLine) return;
        if (expander_.isReadingArguments()) context_.report(name, diag::directiveInArguments, text);
        if (isInBlock() && !opensConditional(text) && !continuesConditional(text)) {
            context_.isStopped = true;
        } else if (text == "define") {
            const std::vector<Token> line = readLine();
            for (const Token& token : line) {
                if (token.kind == Unterminated) context_.report(token, diag::lineEndInLiteral);
            }
            if (line[0].kind == Identifier) return macros_.define(line);
            context_.report(line[0], diag::expectedInDirective, "a macro's name", text);
        } else if (text == "undef") {
            if (const std::optional<Token> macro = readMacroName(name)) macros_.undefine(*macro);
        } else if (opensConditional(text) || continuesConditional(text)) {
            Token current = name;
            while (!conditional(current)) {
                current = skipInactive();
                if (current.kind == EndOfFile) return;
            }
        } else if (text == "include") {
            include(name);
        } else if (text == "pragma") {
            pragma();
        } else if (text == "error" || text == "warning") {
            context_.report(name, text == "error" ? diag::errorDirective : diag::warningDirective,
                            lexer().restOfLine());
        } else if (text == "language" || text == "lang") {
            language(name);
        } else if (text == "line") {
            lineDirective(name);
        } else if (text == "version") {
            glslVersion(name);
        } else {
            if (name.kind != Identifier) context_.report(name, diag::expectedDirectiveName);
            if (name.kind == Identifier && text != "extension") context_.report(name, diag::unknownDirective, text);
            readLine();
        }
    }

    bool test(const Token& name, std::vector<HostUse>& hostUses) {
        if (name.text == "if" || name.text == "elif") {
            const std::vector<Token> written = readLine();
            if (written.size() == 1 && name.text == "elif") {
                context_.report(name, diag::emptyElif);
                return true;
            }
            std::vector<Token> line = expanded(written, true);
            if (macros_.host() == nullptr || !(hostConditions_.concerns(written) || hostConditions_.concerns(line)))
                return evaluateCondition(context_, macros_, name, line);
            hostConditions_.noteDefaults(written, hostUses);
            return testWithHost(name, std::move(line), hostUses);
        }
        const std::optional<Token> macro = readMacroName(name);
        if (!macro || macros_.findOfHost(macro->text) == nullptr)
            return !macro || (macros_.use(*macro) != nullptr) == (name.text == "ifdef");
        std::vector<Token> line(4, *macro);
        line[0].kind = Bang;
        line[1].text = Name("defined");
        line[3].kind = EndOfLine;
        line[0].text = line[3].text = Name();
        if (name.text == "ifdef") line.erase(line.begin());
        return testWithHost(name, std::move(line), hostUses);
    }

    bool testWithHost(const Token& name, std::vector<Token> line, std::vector<HostUse>& hostUses) {
        // What was guessed before the block is not kept.
        context_.isStopped = context_.isStopped || isInBlock();
        return context_.isStopped || hostConditions_.decide(name, std::move(line), lexer(), hostUses);
    }

    void closeConditional(std::vector<Conditional>& open, uint32_t end) {
        const FileRange opener = open.back().opener.range;
        for (HostUse& use : open.back().hostUses) {
            use.extent = {opener.file, opener.begin, end};
            record().hostUses.push_back(use);
        }
        open.pop_back();
    }

    /// Carries out a conditional directive, and returns whether the code after it is active.
    bool conditional(const Token& name) {
        std::vector<Conditional>& open = files_.back().conditionals;
        if (opensConditional(name.text)) {
            Conditional opened{name};
            opened.wasTaken = test(name, opened.hostUses);
            return open.emplace_back(std::move(opened)).wasTaken;
        }
        if (open.empty()) {
            context_.report(name, diag::directiveWithoutIf, name.text);
            readLine();
            return true;
        }
        if (name.text != "elif") expectLineEnd(name, readLine().front());
        if (name.text == "endif") {
            closeConditional(open, name.range.end);
            return true;
        }
        Conditional& current = open.back();
        if (current.hasElse) context_.report(name, diag::directiveAfterElse, name.text);
        current.hasElse = current.hasElse || name.text == "else";
        if (current.wasTaken) {
            readLine();
            return false;
        }
        current.wasTaken = name.text == "else" || test(name, current.hostUses);
        return current.wasTaken;
    }

    /// slangc checks the form of conditionals even in code that it skips.
    void skipInnerBranch(const Token& name, std::vector<bool>& haveElse) {
        if (name.text != "elif") expectLineEnd(name, Lexer(lexer()).nextInLine());
        if (name.text == "endif") return haveElse.pop_back();
        if (haveElse.back()) context_.report(name, diag::directiveAfterElse, name.text);
        if (name.text == "else") haveElse.back() = true;
    }

    /// Returns the name of the directive that ends the inactive code. When none does, it returns EndOfFile and skips
    /// nothing, since the `#endif` is probably still to be typed.
    Token skipInactive() {
        const Lexer start = lexer();
        const uint32_t begin = start.offset();
        // For each conditional that opens in the skipped code, whether its `#else` has come.
        std::vector<bool> inner;
        Diagnostics& diagnostics = context_.result.diagnostics;
        const size_t reported = diagnostics.size();
        while (!files_.back().lacksEndif) {
            const Token pound = lexer().nextDirective();
            const Token name = pound.kind == EndOfFile ? pound : lexer().nextInLine();
            files_.back().lacksEndif = name.kind == EndOfFile;
            if (inner.empty() && continuesConditional(name.text)) {
                record().inactive.push_back({files_.back().id, begin, pound.range.begin});
                return name;
            }
            if (opensConditional(name.text)) inner.push_back(false);
            if (continuesConditional(name.text)) skipInnerBranch(name, inner);
        }
        diagnostics.truncate(reported);
        lexer() = start;
        isFragile_ = true;
        return {};
    }

    void include(const Token& name) {
        const std::vector<Token> line = readExpandedLine();
        Token path = line[0];
        std::string written;
        size_t count = 1;
        if (path.kind == Less) {
            while (line[count].kind != Greater && line[count].kind != EndOfLine) written += line[count++].text.text();
            path.range.end = std::max(path.range.end, line[count].range.end);
            path.kind = line[count].kind == Greater && ++count != 0 ? String : Unterminated;
        } else if (path.kind == String) {
            written = path.text.text().substr(1, path.text.text().size() - 2);
        }
        if (path.kind != String) {
            context_.report(path, diag::expectedInDirective, "a path in quotes", name.text);
            return;
        }
        expectLineEnd(name, line[count]);
        std::replace(written.begin(), written.end(), '\\', '/');
        const FileId target = context_.options.includes->findInclude(files_.back().id, written, context_.at(path.range),
                                                                     context_.result.diagnostics);
        record().includes.push_back({path.range, target});
        if (target == FileId::None || readOnce_.contains(target)) return;

        // A guard ends a cycle on the second visit.
        const auto visits =
            std::count_if(files_.begin(), files_.end(), [&](const OpenFile& file) { return file.id == target; });
        if (visits > 1 || (visits == 1 && !startsWithGuard(context_.sources.file(target).text()))) {
            context_.report(path, diag::cyclicInclude, written);
        } else if (files_.size() >= maxIncludeDepth) {
            context_.stop(path, "the depth of '#include'", maxIncludeDepth);
        } else if (record().includes.size() > maxIncludes) {
            context_.stop(path, "the number of '#include' directives", maxIncludes);
        } else {
            enter(target);
        }
    }

    void pragma() {
        const Token name = lexer().nextInLine();
        if (name.text == "warning") return applyWarningPragma(context_, readExpandedLine());
        if (name.text == "once") {
            readOnce_.insert(files_.back().id);
            expectLineEnd(name, lexer().nextInLine());
        } else if (name.kind == Identifier) {
            context_.report(name, diag::unknownPragma, name.text);
        } else {
            context_.report(name, diag::expectedPragmaName);
        }
        readLine();
    }

    void language(const Token& name) {
        const std::vector<Token> line = readLine();
        const size_t at = line[0].text == "slang" ? 1 : 0;
        if (const std::optional<LanguageVersion> version = parseLanguageVersion(line[at].text.text())) {
            context_.result.version = *version;
        } else if (line[at].kind == EndOfLine) {
            context_.report(line[at], diag::expectedLanguageVersion, name.text);
        } else {
            const bool isLanguage = at == 0 && line[0].kind == Identifier;
            context_.report(line[at], isLanguage ? diag::unknownLanguage : diag::unknownLanguageVersion, line[at].text);
        }
    }

    /// `#version 460` stands for `import glsl;`.
    void glslVersion(const Token& name) {
        const Token number = readLine().front();
        if (number.kind != Number) {
            context_.report(number, diag::expectedLanguageVersion, name.text);
            return;
        }
        constexpr std::array<std::string_view, 17> versions{"100", "110", "120", "130", "140", "150",
                                                            "300", "310", "320", "330", "400", "410",
                                                            "420", "430", "440", "450", "460"};
        if (std::ranges::find(versions, number.text.text()) == versions.end())
            context_.report(number, diag::unknownGlslVersion, number.text);
        const std::string text = "import glsl;";
        Lexer words(FileId::None, text);
        for (Token word = words.next(); word.kind != EndOfFile; word = words.next()) {
            word.range = name.range;
            implied_.insert(implied_.begin(), word);
        }
    }

    void lineDirective(const Token& name) {
        const std::vector<Token> line = readExpandedLine();
        OpenFile& file = files_.back();
        file.lineShift = 0;
        if (line[0].kind == EndOfLine || line[0].word == Word::Default) {
            file.presumedPath.clear();
            return;
        }
        if (line[0].kind != Number) {
            context_.report(line[0], diag::badLineDirective);
            return;
        }
        Diagnostics& diagnostics = context_.result.diagnostics;
        const NumberValue number = readNumber(line[0].text.text(), false, context_.at(line[0].range), diagnostics);
        file.lineShift = static_cast<int32_t>(number.value.integer()) - lineOf(line.back().range) - 1;
        if (line[1].kind == String)
            file.presumedPath = readString(line[1].text.text(), context_.at(line[1].range), diagnostics);
        if (line[1].kind == Identifier) {
            context_.report(line[1], diag::expectedInDirective, "a path in quotes", name.text);
            return;
        }
        expectLineEnd(name, line[line[1].kind == String || line[1].kind == Number ? 2 : 1]);
    }

    PreprocessorContext& context_;
    MacroHistory& history_;
    MacroTable macros_;
    Expander expander_{context_, macros_, *this};
    HostConditions hostConditions_{context_, macros_};
    std::vector<OpenFile> files_;
    HashSet<FileId> readOnce_;
    HashSet<FileId> filesWithCode_;
    size_t bytesRead_ = 0;
    /// What a directive stands for, last first.
    std::vector<Token> implied_;
    uint32_t blockEnd_ = UINT32_MAX;
    mutable bool isFragile_ = false;
};

void reportBadToken(PreprocessorContext& context, const Token& token) {
    const std::string& text = context.sources.file(token.range.file).text();
    const bool endsFile = token.range.end == text.size();
    const auto first = static_cast<unsigned char>(token.text.text()[0]);
    if (token.text == "R\"\"") {
        context.report(token, diag::quoteInDelimiter);
    } else if (token.kind == Unterminated) {
        context.report(token, endsFile ? diag::endOfFileInLiteral : diag::lineEndInLiteral);
    } else if (first == '\\' && endsFile) {
        context.report(token, diag::strayBackslash);
    } else if (const Lookalike* lookalike = findLookalike(token.text.text())) {
        context.report(token, diag::illegalCharacter, lookalike->description);
    } else {
        const bool isPrintable = first > ' ' && first < 0x7F;
        context.report(token, diag::illegalCharacter,
                       isPrintable ? describe(token) : fmt::format("the byte 0x{:02X}", first));
    }
}

Preprocessed readFile(SourceManager& sources, FileId file, const PreprocessorOptions& options, bool keepsOrigins) {
    Preprocessed result;
    result.version = options.version;
    PreprocessorContext context{.sources = sources, .options = options, .result = result, .keepsOrigins = keepsOrigins};
    auto history = std::make_shared<MacroHistory>();
    FileReader reader(context, *history, file);
    // One buffer serves every file, so that each pays for one copy and not for growing its own.
    thread_local std::vector<Token> buffer;
    std::vector<Token>& tokens = result.tokens = std::move(buffer);
    tokens.clear();
    const auto size = static_cast<uint32_t>(sources.file(file).text().size());

    for (Token token = reader.expander().next(); token.kind != EndOfFile; token = reader.expander().next()) {
        if (token.kind == Invalid || token.kind == Unterminated) {
            reportBadToken(context, token);
            stopAtErrorLimit(context, token);
        }
        if (token.kind != Invalid) appendSplit(tokens, token);
        if (tokens.size() > maxTokens) context.stop(token, "the number of tokens", maxTokens);
    }
    // What was read before a limit would only add errors about where it breaks off.
    if (context.isStopped) tokens.clear();
    if (options.isEffectFile) removeEffectSyntax(tokens);
    for (const FileRange push : result.record.warnings.unmatchedPushes()) {
        result.diagnostics.report(context.at(push), diag::unmatchedWarningPush);
    }
    Token end;
    end.startsLine = true;
    end.range = {file, size, size};
    tokens.push_back(end);
    constexpr size_t mostKept = 500'000;
    if (tokens.capacity() <= mostKept) buffer = std::exchange(tokens, std::vector(tokens));
    result.record.macros.shrink_to_fit();
    history->expandedTokens = reader.expander().spent();
    if (options.recordsMacros && !context.isStopped && !reader.isFragile() && !options.isEffectFile)
        result.history = std::move(history);
    return result;
}

}  // namespace

void PreprocessorContext::stop(const Token& token, std::string_view what, size_t limit) {
    if (!isStopped) report(token, diag::limitExceeded, what, limit);
    isStopped = true;
}

Preprocessed preprocess(SourceManager& sources, FileId file, const PreprocessorOptions& options) {
    return readFile(sources, file, options, false);
}

Preprocessed preprocessKeepingOrigins(SourceManager& sources, FileId file, const PreprocessorOptions& options) {
    return readFile(sources, file, options, true);
}

std::optional<PreprocessedBlock> preprocessBlock(SourceManager& sources, MacroHistory& history, const std::string& text,
                                                 const BlockPlace& place) {
    Preprocessed result;
    const PreprocessorOptions options;
    PreprocessorContext context{sources, options, result};
    FileReader reader(context, history, text, place);
    std::vector<Token> tokens{place.open};
    for (Token token = reader.expander().next(); token.kind != EndOfFile; token = reader.expander().next()) {
        if (token.kind == Invalid || token.kind == Unterminated || tokens.size() > maxTokens) return std::nullopt;
        appendSplit(tokens, token);
    }
    if (context.isStopped || reader.isFragile() || result.diagnostics.size() != 0) return std::nullopt;
    std::vector<uint32_t> nesting = reader.macros().nesting();
    std::ranges::sort(nesting);
    return PreprocessedBlock{std::move(tokens), std::move(result.record.uses), std::move(result.record.inactive),
                             std::move(nesting), reader.expander().spent()};
}

}  // namespace slanglens::syntax
