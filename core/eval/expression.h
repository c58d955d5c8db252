// An expression from outside any body, such as a command's argument or an example, checked in a file's scope.
//
//     EXPRESSION [~= EXPECTED [within TOLERANCE]] [where NAME = VALUE, ...]
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sema/body.h"
#include "syntax/preprocessor.h"

namespace slanglens::eval {

/// A name that the expression may use. It becomes a parameter of the compiled function.
struct Local {
    /// It may be `this`.
    std::string name;
    /// In Slang syntax, and with no open generic parameter. When it is empty, the name counts only if it is undeclared
    /// and is an argument of a call, whose parameter then gives the type.
    std::string type = {};
};

/// Tokens with their macros expanded.
struct Reading {
    /// The last is EndOfFile.
    std::vector<syntax::Token> tokens;
    std::vector<syntax::MacroUse> macroUses;
    /// Some word is a macro's name, though that need not be in force.
    bool namesMacro = false;
    /// Before the expansion.
    std::vector<FileRange> written;
    Diagnostics diagnostics;
};

/// Reads the pieces as one text, with the macros that are in force before that token of the file.
Reading read(SourceManager& sources, const syntax::ParsedFile& file, size_t token, std::span<const FileRange> pieces);

/// What `where` gives to something that the host binds.
struct Input {
    /// Such as `frame.time`.
    std::string name;
    SourceRange range;
    /// Null for a file.
    const sema::Expr* value = nullptr;
    /// As written.
    std::string file = {};
    /// A tensor's sizes.
    std::vector<uint32_t> shape = {};
};

/// It must not outlive its module's header. Its ranges, also those in its diagnostics, last only as long as it does.
class Expression {
public:
    /// `scope` is a module's root, a namespace or a type. With a probe, the result serves nothing else.
    Expression(sema::Decl* scope, Reading reading, std::span<const Local> locals = {},
               const sema::Probe* probe = nullptr);
    Expression(const Expression&) = delete;
    Expression& operator=(const Expression&) = delete;
    ~Expression();

    /// For text that is in no file, with the macros at the end of the module's first one. Messages say `<expression>`.
    static std::unique_ptr<Expression> ofText(sema::Decl* scope, std::string text, std::span<const Local> locals = {});

    /// Whether it is the same but for its place, which it then takes on.
    bool moveTo(Reading& reading);
    /// For the same text at another offset. False when it has to be read again, as one that names a macro does.
    bool moveBy(uint32_t distance);
    /// The range by its bytes, if it is one of this expression's, so that it outlasts it.
    SourceRange lasting(SourceRange range) const;
    /// The same, up to the `)` of a macro's call at its end.
    FileRange extentOf(SourceRange range) const;
    /// With such ranges.
    Diagnostics diagnostics() const;
    const Reading& reading() const { return reading_; }

    /// The outermost call of the function, if there is one. Otherwise the value, if that is a call. Else null.
    const sema::Expr* callOf(const sema::Decl* function) const;

    /// It has the references.
    std::unique_ptr<sema::Unit> unit;
    /// The function inside which it was checked. Its parameters are the locals, and the variables that it declares.
    sema::Decl* function = nullptr;
    /// Those of them that a call writes.
    std::vector<sema::Decl*> outputs;
    /// What `where` assigns to variables, which comes first.
    std::vector<const sema::Expr*> assignments;
    std::vector<Input> inputs;
    const sema::Expr* value = nullptr;
    /// Null unless written. It has the value's type, but keeps its floats where that has integers.
    const sema::Expr* expected = nullptr;
    const sema::Expr* tolerance = nullptr;
    /// With any parentheses. The second runs from the `~=` to the end of the expected value, and may be invalid.
    SourceRange valueRange;
    SourceRange expectationRange;

private:
    SourceManager& sources_;
    Reading reading_;
    SegmentId segment_;
};

}  // namespace slanglens::eval
