// The parser's place in the tokens, and how it reports errors and makes nodes. The grammar is in `grammar.h`.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "base/diagnostic.h"
#include "base/hash.h"
#include "syntax/file_tokens.h"

namespace slanglens::syntax {

/// A token's index in the segment.
using Mark = uint32_t;

class Parser {
public:
    /// `after` is the token that follows the others in the file.
    Parser(Tokens tokens, const Token& after, SegmentId segment, Arena& memory, Diagnostics& sink);

    const Token& peek(size_t ahead = 0) const { return ahead < static_cast<size_t>(end_ - at_) ? at_[ahead] : after_; }
    const Token& previous() const { return at_ != begin_ ? at_[-1] : after_; }
    bool at(TokenKind kind) const { return peek().kind == kind; }
    bool at(Word word) const { return peek().word == word; }
    const Token& take() { return at_ != end_ ? *at_++ : after_; }
    bool isAtLast() const { return at_ + 1 == end_; }
    bool accept(TokenKind kind) { return at(kind) && (take(), true); }
    bool accept(Word word) { return at(word) && (take(), true); }
    bool expect(TokenKind kind);
    /// Takes a name, unless it is missing or belongs to the statement on the next line.
    bool expectName(Name& name, SourceRange& range, std::string_view what);

    Mark mark() const { return static_cast<Mark>(at_ - begin_) - skipped_; }
    SourceRange here() const { return {segment_, mark(), mark()}; }
    /// From `first` to the last token taken.
    SourceRange since(Mark first) const { return {segment_, first, mark() > first ? mark() - 1 : first}; }

    /// Reports at the current token, unless the parser is still lost after an earlier error.
    void expected(std::string_view what);
    void fail(const DiagnosticKind& kind);
    bool isLost() const { return isLost_; }
    /// After an error that the preprocessor has reported.
    void loseFooting() { isLost_ = true; }
    void regainFooting() { isLost_ = hasGivenUp_; }
    /// Reports a limit and skips all that is left.
    void giveUp(std::string_view what, size_t limit);

    Expr* makeExpr(ExprKind kind, Mark first, std::initializer_list<const Expr*> operands = {});
    Expr* makeExpr(ExprKind kind, Mark first, Exprs operands);
    /// A name for a declaration that has none, which no other in the module has.
    Name anonymousName() const;

    /// From now on, function bodies are not parsed but listed.
    void skipBodiesInto(std::vector<BodyTokens>& bodies);
    bool areBracesMatched() const { return unclosedBraces_ == 0; }
    bool skipsBodies() const { return bodies_ != nullptr && statementDepth == 0; }
    /// Passes the body that starts here. `indent` is that of its function. Returns its index.
    uint32_t skipBody(uint8_t indent);

    Arena& arena;
    Diagnostics& diagnostics;
    LanguageVersion version = LanguageVersion::Legacy;
    std::span<const ParseHint> hints;
    /// The types declared so far, which tell a cast from a parenthesis where no hint can.
    HashSet<Name> typeNames;
    /// A `>` closes generic arguments and is no operator.
    bool isInGenericArguments = false;
    size_t statementDepth = 0;

private:
    friend class Nesting;
    const Token* endOfUnclosedBody(const Token* close, uint8_t indent);
    const Token* endOfOverclosedBody(const Token* close, uint8_t indent);

    const Token* begin_;
    const Token* at_;
    const Token* end_;
    Token after_;
    SegmentId segment_;
    std::vector<BodyTokens>* bodies_ = nullptr;
    /// The tokens inside skipped bodies so far.
    uint32_t skipped_ = 0;
    /// How many more `{` than `}` the file has.
    ptrdiff_t unclosedBraces_ = 0;
    size_t depth_ = 0;
    bool isLost_ = false;
    bool hasGivenUp_ = false;
};

/// One level of recursion. Past the limit the parser gives up, and sees only the end of the input.
class Nesting {
public:
    explicit Nesting(Parser& parser);
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --parser_.depth_; }

private:
    Parser& parser_;
};

/// While it lives, the parser is inside `<...>`, or inside other brackets where `>` is an operator again.
class BracketScope {
public:
    BracketScope(Parser& parser, bool isGeneric) : parser_(parser), outer_(parser.isInGenericArguments) {
        parser.isInGenericArguments = isGeneric;
    }
    BracketScope(const BracketScope&) = delete;
    BracketScope& operator=(const BracketScope&) = delete;
    ~BracketScope() { parser_.isInGenericArguments = outer_; }

private:
    Parser& parser_;
    bool outer_;
};

}  // namespace slanglens::syntax
