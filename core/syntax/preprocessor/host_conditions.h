// Conditions that depend on macros of the host program.
//
// An unknown value gets a stand-in, which holds for the rest of the file so that its branches fit together. It is
// chosen to read much code, and to meet no `#error`. Outside conditions the name stays undefined.
#pragma once

#include <optional>
#include <vector>

#include "syntax/lexer.h"
#include "syntax/preprocessor/macros.h"

namespace slanglens::syntax {

class HostConditions {
public:
    HostConditions(PreprocessorContext& context, MacroTable& macros) : context_(context), macros_(macros) {}

    /// `line` is the expanded condition with its EndOfLine, and `rest` stands behind it. This appends to `uses`, whose
    /// extents are left to the caller.
    bool decide(const Token& directive, std::vector<Token> line, const Lexer& rest, std::vector<HostUse>& uses);
    /// Whether one of the tokens is a name that the host has, and that no setting overrides.
    bool concerns(Tokens tokens) const;
    /// Adds the names for which the shader has its own default, which the host may replace, and those whose
    /// value varies.
    void noteDefaults(Tokens written, std::vector<HostUse>& uses) const;

private:
    struct Guess {
        /// For each unknown value that has no stand-in yet.
        int64_t value = 1;
        bool definesOptional = false;
    };

    const HostMacro* replaceable(const Token& token) const;
    /// The value that the condition must have for no `#error` to follow.
    std::optional<bool> wantedValue(Lexer rest) const;
    /// The line with numbers in place of the host's macros.
    std::vector<Token> filledIn(Tokens line, Guess guess) const;
    bool tryOut(const Token& directive, Tokens line, Guess guess);
    Guess choose(const Token& directive, Tokens line, const Lexer& rest);

    PreprocessorContext& context_;
    MacroTable& macros_;
    HashMap<Name, int64_t> standIns_;
    /// Those that count as defined, and have no known value.
    HashSet<Name> defined_;
};

}  // namespace slanglens::syntax
