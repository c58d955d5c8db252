// Macro expansion, by the rules of C.
#pragma once

#include <string>
#include <vector>

#include "syntax/preprocessor/macros.h"

namespace slanglens::syntax {

/// Where tokens come from once the expansions in progress are used up.
class TokenSource {
public:
    virtual ~TokenSource() = default;
    /// The next token of active code, with the directives before it carried out.
    virtual Token nextToken() = 0;
    /// The values of `__LINE__` and `__FILE__`.
    virtual int64_t presumedLine(FileRange where) const = 0;
    virtual std::string presumedPath() const = 0;
};

class Expander {
public:
    Expander(PreprocessorContext& context, MacroTable& macros, TokenSource& source)
        : context_(context), macros_(macros), source_(source) {}

    Token next();
    /// Expands tokens on their own. In a condition, the operand of `defined` is left as it is.
    std::vector<Token> expandAll(Tokens tokens, bool isCondition = false);
    size_t spent() const { return spent_; }
    bool isReadingArguments() const { return isReadingArguments_; }

private:
    Token nextUnexpanded();
    /// Puts the macro's replacement before the input. False when the name turns out not to be a call.
    bool expand(const Token& name, Macro& macro);
    bool readArguments(const Token& name, const Macro& macro, std::vector<std::vector<Token>>& arguments);
    std::vector<Token> substitute(const Token& name, const Macro& macro,
                                  const std::vector<std::vector<Token>>& arguments);
    void paste(std::vector<Token>& output, size_t right, const Token& name);
    bool spend(const Token& name, size_t count);
    void spendOnText(const Token& name, std::string_view text);

    PreprocessorContext& context_;
    MacroTable& macros_;
    TokenSource& source_;
    /// The last is the next to be read. Each EndOfMacro in it matches one of `expanding_`.
    std::vector<Token> pending_;
    std::vector<Macro*> expanding_;
    size_t depth_ = 0;
    size_t spent_ = 0;
    bool isReadingArguments_ = false;
};

}  // namespace slanglens::syntax
