// `#x` keeps the spaces of its argument in the string that it makes, so there they are part of the program.
#include "base/hash.h"
#include "format/piece.h"
#include "syntax/lexer.h"

namespace slanglens::format {
namespace {

class Macros {
public:
    /// Every definition counts, whatever conditional it is in.
    void read(const std::string& text) {
        syntax::Lexer lexer(FileId::None, text);
        while (lexer.nextDirective().kind != TokenKind::EndOfFile) {
            if (!(lexer.nextInLine().text == "define")) continue;
            const std::string_view name = lexer.nextInLine().text.text();
            defined_.insert(name);
            for (auto token = lexer.nextInLine(); token.kind != TokenKind::EndOfLine; token = lexer.nextInLine()) {
                if (token.kind == TokenKind::Pound) found_.push_back(name);
                if (token.kind == TokenKind::Identifier) users_[token.text.text()].push_back(name);
            }
        }
    }

    /// A macro that names one that makes a string may hand its arguments on to it.
    void spread() {
        while (!found_.empty()) {
            const std::string_view name = found_.back();
            found_.pop_back();
            if (stringizing_.insert(name).second) found_.insert(found_.end(), users_[name].begin(), users_[name].end());
        }
    }

    bool stringizes(std::string_view name) const { return stringizing_.contains(name); }
    bool isDefined(std::string_view name) const { return defined_.contains(name); }

private:
    HashSet<std::string_view> defined_;
    HashSet<std::string_view> stringizing_;
    std::vector<std::string_view> found_;
    /// For each word, the macros whose definitions have it.
    HashMap<std::string_view, std::vector<std::string_view>> users_;
};

bool isInCapitals(std::string_view name) {
    return name.size() > 1 && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace

void fixStringizedArguments(Pieces& pieces, const Style& style) {
    std::string definitions = style.definitions;
    for (const Piece& piece : pieces.all) {
        if (piece.role == Role::Directive) definitions.append("\n").append(piece.text);
    }
    Macros macros;
    macros.read(definitions);
    macros.spread();

    std::vector<uint32_t> open;
    uint32_t fixedUpTo = 0;
    for (uint32_t index = 0; index < pieces.all.size(); ++index) {
        const Piece& piece = pieces.all[index];
        while (!open.empty() && pieces.all[open.back()].partner < index) open.pop_back();
        if (piece.kind == TokenKind::LeftParen && piece.partner != Piece::none) open.push_back(index);
        if (piece.kind != TokenKind::Identifier || index < fixedUpTo) continue;
        uint32_t opener = pieces.at(piece.next).kind == TokenKind::LeftParen ? piece.next : Piece::none;
        const bool isUnknown = style.lacksDefinitions && isInCapitals(piece.text) && !macros.isDefined(piece.text);
        if (!macros.stringizes(piece.text) && !(isUnknown && opener != Piece::none)) continue;
        // `APPLY(NAME, a+b)` hands it the other arguments.
        if (opener == Piece::none && !open.empty()) opener = open.back();
        if (opener == Piece::none || pieces.all[opener].partner == Piece::none) continue;
        fixedUpTo = pieces.all[opener].partner;
        for (uint32_t inside = opener + 1; inside <= fixedUpTo; ++inside) pieces.all[inside].isFixed = true;
    }
}

}  // namespace slanglens::format
