// Programs that compile shaders. It knows no language's grammar and no library's functions: it looks at the strings
// of a statement, and at whether the words before them speak of macros or of search paths.
#include <algorithm>

#include "base/letters.h"
#include "server/project/survey/clues.h"
#include "server/system/text.h"
#include "syntax/declared_names.h"

namespace slanglens::server {
namespace {

struct Piece {
    enum class Kind : uint8_t { Word, Number, String, Mark } kind = Kind::Mark;
    std::string_view text;
    uint32_t line = 0;

    bool is(char mark) const { return kind == Kind::Mark && text.size() == 1 && text[0] == mark; }
    bool isOneOf(std::string_view marks) const {
        return kind == Kind::Mark && text.size() == 1 && marks.find(text[0]) != std::string_view::npos;
    }
};
using Kind = Piece::Kind;
using Pieces = std::vector<Piece>;

class StatementReader {
public:
    StatementReader(std::string_view text, const Syntax& syntax) : text_(text), syntax_(syntax) {}

    /// Skips statements without a string or a `dict`. False at the end.
    bool next(Pieces& pieces) {
        pieces.clear();
        bool hasString = false;
        for (int depth = 0; at_ < text_.size();) {
            const char c = text_[at_];
            if (c == ' ' || c == '\t' || c == '\r') {
                ++at_;
            } else if (isWordCharacter(c)) {
                pieces.push_back(readWord());
                hasString = hasString || pieces.back().text == "dict";
            } else if (c == '\n' || c == ';') {
                skipTo(at_ + 1);
                const bool isContinued = !pieces.empty() && pieces.back().isOneOf("\\,+=");
                if (c == '\n' && (!syntax_.endsAtLineEnd || depth > 0 || isContinued)) continue;
                if (hasString) return true;
                pieces.clear();
                depth = 0;
            } else if (c == '"' || (c == '\'' && syntax_.hasSingleQuotes)) {
                pieces.push_back(readString());
                hasString = true;
            } else if (!skipComment()) {
                depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
                pieces.push_back({Kind::Mark, text_.substr(at_++, 1), line_});
            }
        }
        return hasString;
    }

private:
    void skipTo(size_t end) {
        end = std::min(end, text_.size());
        line_ += static_cast<uint32_t>(std::ranges::count(text_.substr(at_, end - at_), '\n'));
        at_ = end;
    }

    /// Also a character in quotes.
    bool skipComment() {
        const std::string_view rest = text_.substr(at_);
        if (rest.starts_with(syntax_.lineComment)) {
            skipTo(text_.find('\n', at_));
        } else if (rest.starts_with("/*") && syntax_.lineComment == "//") {
            skipTo(std::min(text_.find("*/", at_ + 2), text_.size()) + 2);
        } else if (rest.starts_with("'\\") || (rest.size() > 2 && rest[0] == '\'' && rest[2] == '\'')) {
            skipTo(at_ + (rest[1] == '\\' ? 4 : 3));
        } else {
            return false;
        }
        return true;
    }

    Piece readWord() {
        const size_t begin = at_;
        const bool isNumber = text_[at_] >= '0' && text_[at_] <= '9';
        while (at_ < text_.size() && (isWordCharacter(text_[at_]) || (isNumber && text_[at_] == '.'))) ++at_;
        return {isNumber ? Kind::Number : Kind::Word, text_.substr(begin, at_ - begin), line_};
    }

    Piece readString() {
        const char quote = text_[at_];
        const bool isTriple = at_ + 2 < text_.size() && text_[at_ + 1] == quote && text_[at_ + 2] == quote;
        const bool isRaw = at_ > 0 && text_.substr(at_ - 1, 3) == "R\"(";
        const std::string_view closer = isRaw ? ")\"" : text_.substr(at_, isTriple ? 3 : 1);
        const size_t begin = at_ + closer.size();
        size_t end = closer.size() > 1 ? std::min(text_.find(closer, begin), text_.size()) : begin;
        while (closer.size() == 1 && end < text_.size() && text_[end] != quote && text_[end] != '\n')
            end += text_[end] == '\\' ? 2 : 1;
        const Piece piece{Kind::String, text_.substr(begin, end - begin), line_};
        skipTo(end + closer.size());
        return piece;
    }

    std::string_view text_;
    const Syntax& syntax_;
    size_t at_ = 0;
    uint32_t line_ = 1;
};

enum class Topic : uint8_t { Other, Macros, SearchPaths };

Topic topicOf(std::string_view word) {
    if (word.size() < 5) return Topic::Other;
    const auto has = [&](std::string_view part) { return containsIgnoringCase(word, part); };
    if ((has("define") && !has("defined")) || has("definitions") || has("macro")) return Topic::Macros;
    const bool isOfSearch = has("include") || has("search") || has("root") || has("shader");
    return isOfSearch && (has("path") || has("dir")) ? Topic::SearchPaths : Topic::Other;
}

class Statement {
public:
    Statement(const Pieces& pieces, Clues& clues) : pieces_(pieces), clues_(clues) {}

    void read() {
        struct Level {
            Topic ofOuter = Topic::Other;
            Topic topic = Topic::Other;
            char opener = 0;
        };
        std::vector<Level> levels{{}};
        for (size_t at = 0; at < pieces_.size(); ++at) {
            const Piece& piece = pieces_[at];
            Level& level = levels.back();
            const bool isKey = piece.kind == Kind::String && pieceAt(at + 1).isOneOf(":]") &&
                               !syntax::looksLikeMacro(piece.text) && isIdentifier(piece.text);
            if (piece.isOneOf("([{")) {
                levels.push_back({level.topic, level.topic, piece.text[0]});
            } else if (piece.isOneOf(")]}")) {
                if (levels.size() > 1) levels.pop_back();
            } else if (piece.is(',')) {
                level.topic = level.ofOuter;
            } else if (const Topic topic = piece.kind == Kind::Word || isKey ? topicOf(piece.text) : Topic::Other;
                       topic != Topic::Other) {
                level.topic = topic;
            } else if (piece.kind == Kind::String) {
                at = readString(at, level.topic, level.opener);
            } else if (level.topic == Topic::Macros && level.opener == '(' && pieceAt(at + 1).is('=') &&
                       !pieceAt(at + 2).is('=') && piece.kind == Kind::Word && syntax::looksLikeMacro(piece.text)) {
                // `dict(NAME=3)`.
                size_t value = at + 2;
                macros_.push_back({std::string(piece.text), literalAt(value), piece.line});
            }
            runsSlangc_ = runsSlangc_ || (piece.text.size() >= 6 && containsIgnoringCase(piece.text, "slangc"));
        }
        finish();
    }

private:
    const Piece& pieceAt(size_t at) const {
        static const Piece end{Kind::Mark, ";", 0};
        return at < pieces_.size() ? pieces_[at] : end;
    }

    /// The literal that starts at `at`, if that is the whole argument. It moves `at` to the literal's end.
    std::optional<std::string> literalAt(size_t& at) const {
        size_t next = at;
        const bool isNegative = pieceAt(next).is('-');
        const Piece& piece = pieceAt(isNegative ? ++next : next);
        // `"1".to_string()` and `"1".into()`.
        const size_t end = next;
        if (pieceAt(next + 1).is('.') && pieceAt(next + 3).is('(') && pieceAt(next + 4).is(')')) next += 4;
        if (!pieceAt(next + 1).isOneOf(",)]};") || isComputed(piece.text)) return std::nullopt;
        const bool isTruth = piece.text == "true" || piece.text == "false";
        if (piece.kind != Kind::Number && piece.kind != Kind::String && !isTruth) return std::nullopt;
        if (piece.text.find_first_of("\\\n") != std::string_view::npos) return std::nullopt;
        at = end;
        return (isNegative ? "-" : "") + std::string(piece.text);
    }

    /// Returns the index of the last piece that it used.
    size_t readMacro(size_t at, char opener) {
        const Piece& name = pieces_[at];
        std::optional<MacroClue> macro = readDefinition(name.text, name.line);
        if (!macro) return at;
        size_t next = at + 1;
        if (pieceAt(next).is('.') && pieceAt(next + 2).is('(') && pieceAt(next + 3).is(')')) next += 4;
        const bool isFirst = at > 0 && pieces_[at - 1].isOneOf("({");
        const bool isAssigned = pieceAt(next).is(']') && pieceAt(next + 1).is('=') && !pieceAt(next + 2).is('=');
        const bool hasValue =
            pieceAt(next).is(':') || isAssigned || (pieceAt(next).is(',') && isFirst && opener != '[');
        if (macro->name == name.text && hasValue) {
            size_t value = next + (isAssigned ? 2 : 1);
            macro->value = literalAt(value);
            if (macro->value) at = value;
        } else if (!pieceAt(next).isOneOf(",)]};") || at == 0 || !pieces_[at - 1].isOneOf("([{,")) {
            // It is only part of an expression.
            clues_.mentions.push_back({macro->name, {}, name.line});
            return at;
        }
        macros_.push_back(std::move(*macro));
        return at;
    }

    /// Source text that the program puts before a shader.
    void readDirectives(const Piece& string) {
        for (const std::string_view opener : {"#define ", "struct "}) {
            for (size_t at = string.text.find(opener); at != std::string_view::npos;
                 at = string.text.find(opener, at)) {
                // In a sentence, the word declares nothing.
                const bool isCode = opener[0] == '#' || at == 0 || string.text[at - 1] == '\n';
                at += opener.size();
                const auto rest = string.text.substr(at);
                const auto length = static_cast<size_t>(std::ranges::find_if_not(rest, isWordCharacter) - rest.begin());
                if (isCode && length > 0)
                    clues_.mentions.push_back({std::string(rest.substr(0, length)), {}, string.line});
            }
        }
    }

    size_t readString(size_t at, Topic topic, char opener) {
        const Piece& string = pieces_[at];
        if (string.text.starts_with("-") || string.text.find(" -") != std::string_view::npos) hasFlags_ = true;
        if (std::string shader = shaderNamedBy(string.text); !shader.empty()) {
            shaders_.push_back(std::move(shader));
            return at;
        }
        readDirectives(string);
        if (topic == Topic::SearchPaths) {
            // `root / "a" / "b"`, and `join(root, "a", "b")`.
            std::string path(string.text);
            while ((pieceAt(at + 1).is('/') || (pieceAt(at + 1).is(',') && isInJoin(at))) &&
                   pieceAt(at + 2).kind == Kind::String)
                path.append("/").append(pieces_[at += 2].text);
            if (!path.empty() && !isComputed(path)) paths_.push_back({std::move(path), string.line});
            return at;
        }
        if (topic == Topic::Macros) {
            const size_t end = readMacro(at, opener);
            if (isIdentifier(string.text) || end != at) return end;
        }
        // `NAME`, `NAME=...`, and the start of a name that is completed when the program runs.
        const std::string_view name = string.text.substr(0, string.text.find_first_of("={"));
        if (syntax::looksLikeMacro(name) || (name.ends_with('_') && isIdentifier(name)))
            clues_.mentions.push_back({std::string(name), {}, string.line});
        return at;
    }

    bool isInJoin(size_t at) const {
        for (int depth = 0; at > 1;) {
            const Piece& piece = pieces_[--at];
            depth += piece.isOneOf(")]}") ? 1 : piece.isOneOf("([{") ? -1 : 0;
            if (depth < 0) return pieces_[at - 1].text == "join";
        }
        return false;
    }

    void readAsCommand() {
        std::vector<TextClue> words;
        for (const Piece& piece : pieces_) {
            const bool isArgument =
                !words.empty() && (words.back().text == "-I" || words.back().text == "-D" || words.back().text == "-o");
            // In `.arg("-D").arg("A")`, the method is no argument.
            const bool isMethod = &piece != pieces_.data() && (&piece)[-1].is('.');
            if (piece.kind == Kind::Word && isArgument && !isMethod) words.push_back({"$", piece.line});
            if (piece.kind != Kind::String) continue;
            for (const std::string_view word : split(piece.text, ' ')) {
                if (!word.empty()) words.push_back({std::string(word), piece.line});
            }
        }
        readCommand(words, runsSlangc_, clues_);
    }

    void finish() {
        if (hasFlags_) readAsCommand();
        clues_.shaders.insert(clues_.shaders.end(), shaders_.begin(), shaders_.end());
        clues_.searchPaths.insert(clues_.searchPaths.end(), paths_.begin(), paths_.end());
        // In a table of several programs, there is no telling which macros go with which.
        const auto isRepeated = [&](const MacroClue& macro) {
            return std::ranges::count(macros_, macro.name, &MacroClue::name) > 1;
        };
        constexpr size_t mostInOneCall = 256;
        const bool isOneBuild = !shaders_.empty() &&
                                std::ranges::count(shaders_, shaders_.front()) == std::ssize(shaders_) &&
                                macros_.size() <= mostInOneCall && std::ranges::none_of(macros_, isRepeated);
        if (isOneBuild && !(macros_.empty() && paths_.empty())) {
            clues_.builds.push_back({{shaders_.front()}, std::move(macros_), std::move(paths_), {}});
        } else {
            clues_.macros.insert(clues_.macros.end(), macros_.begin(), macros_.end());
        }
    }

    const Pieces& pieces_;
    Clues& clues_;
    std::vector<MacroClue> macros_;
    std::vector<TextClue> paths_;
    std::vector<std::string> shaders_;
    bool hasFlags_ = false;
    bool runsSlangc_ = false;
};

}  // namespace

Clues readHostCode(std::string_view text, const Syntax& syntax) {
    Clues clues;
    Pieces pieces;
    for (StatementReader reader(text, syntax); reader.next(pieces);) Statement(pieces, clues).read();
    return clues;
}

}  // namespace slanglens::server
