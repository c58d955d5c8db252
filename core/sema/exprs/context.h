// What all parts of the expression checker share: where they are, and where their results go.
#pragma once

#include <array>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include "base/diagnostics/expressions.h"
#include "base/hash.h"
#include "sema/body.h"
#include "sema/exprs/operand.h"
#include "sema/types.h"
#include "syntax/parsed_file.h"

namespace slanglens::sema::exprs {

/// One function whose body is being checked. A lambda's frame is inside that of the function around it.
struct Frame {
    Frame* outer = nullptr;
    Decl* function = nullptr;
    /// Null in a lambda until its first `return`.
    Type result = nullptr;
    bool infersResult = false;
    Type error = nullptr;
    std::optional<SignatureParameter> self;
    /// The local behind `__return_val`, once that is used.
    Decl* returnValue = nullptr;

    struct Enclosing {
        const Stmt* statement;
        Name label;
        /// A `break` leaves it.
        bool isTarget = false;
    };
    /// The loops, switches, labelled blocks, defers and catches around the current statement.
    std::vector<Enclosing> enclosing;

    struct Capture {
        /// Null for `this`.
        Decl* variable;
        Decl* field;
        const Expr* value;
    };
    Decl* closure = nullptr;
    std::vector<Capture> captures;
};

/// The `expand` whose pattern is being checked.
struct Expansion {
    /// The packs of unknown length that its `each`s walk.
    std::vector<const Term*> packs;
    /// A pack of known length is unrolled: the pattern is checked once for each `index`.
    std::optional<size_t> length;
    size_t index = 0;
};

class Context {
public:
    Context(Unit& output, Decl* where) : program(output.program), unit(output), site(where) {}

    Program& program;
    Unit& unit;
    Decl* site;
    Frame* frame = nullptr;
    Body* body = nullptr;
    Expansion* expansion = nullptr;
    /// For operands, which no tree keeps.
    Arena scratch;

    const Probe* probe = nullptr;
    bool probeSawName = false;
    /// The call after the innermost `try`.
    const syntax::Expr* triedCall = nullptr;
    /// Optional constraints that an enclosing `if` has tested, and packs that are known not to be empty.
    std::vector<const Term*> assumptions;
    /// Locals that are other names for derivatives, whose parameters' directions no `functype` can hold.
    std::vector<std::pair<Decl*, const Group*>> functionAliases;
    /// Whether code outside the built-in library overloads an operator.
    HashMap<Name, bool> overloadedOperators;
    int depth = 0;
    bool isInUserConversion = false;

    /// An interface variable holds one type until it is assigned to, which a later statement may do. So the checker
    /// assumes that it is not, and checks the body again with what it has learnt if that was wrong.
    std::vector<SourceRange> reassigned;
    std::vector<SourceRange> assumedStable;

    /// The `<` of each comparison whose left side is being checked.
    std::vector<uint32_t> openComparisons;
    std::vector<syntax::ParseHint> hints;
    void hint(SourceRange token, bool isType) { hints.push_back({token.first, isType}); }

    template <typename... Arguments>
    Diagnostic& report(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        if (kind.severity == Severity::Error) ++errorCount_;
        return (quiet_ > 0 ? discarded_ : unit.diagnostics).report(located(range), kind, arguments...);
    }
    template <typename... Arguments>
    const Expr* fail(SourceRange range, const DiagnosticKind& kind, const Arguments&... arguments) {
        report(range, kind, arguments...);
        return error(range);
    }
    void refer(Reference::Role role, SourceRange range, Decl* decl, const Term* target, Type type);
    /// Changes the reference to the variable, field or property that `place` is part of into a write.
    void markWritten(const Expr* place);

    Expr* make(ExprKind kind, Type type, SourceRange range, std::initializer_list<const Expr*> operands = {});
    Expr* make(ExprKind kind, Type type, SourceRange range, const std::vector<const Expr*>& operands);
    Expr* copy(const Expr* expr) { return unit.arena.make<Expr>(*expr); }
    const Expr* error(SourceRange range) { return make(ExprKind::Error, errorType(program), range); }
    const Expr* literal(Scalar value, SourceRange range);
    const Expr* constant(const Term* term, Type type, SourceRange range);
    /// The same value, but not assignable.
    const Expr* readOnly(const Expr* expr);

    Decl* makeTemporary(Type type, SourceRange range);
    const Expr* local(Decl* variable, Type type, SourceRange range, bool isMutable = false);
    /// Evaluates `value` into `temporary`, then `rest`. An assignable value is named, not copied.
    const Expr* let(Decl* temporary, const Expr* value, const Expr* rest);

    Type scalar(ScalarKind kind) const { return scalarType(program, kind); }
    Type boolType() const { return scalar(ScalarKind::Bool); }
    Type intType() const { return scalar(ScalarKind::Int32); }
    LanguageVersion version() const;

    bool isOnTrial() const { return quiet_ > 0; }
    /// Whether the probe's cursor is on these tokens.
    bool isProbed(SourceRange range) const;
    /// Whether the cursor is behind them and the next token, which is as far as half-typed code reaches.
    bool endsBeforeProbe(SourceRange range) const;

private:
    friend class Trial;
    /// Synthesized code has no positions, so its faults show at the declaration that caused it.
    SourceRange located(SourceRange range) const;

    int quiet_ = 0;
    size_t errorCount_ = 0;
    Diagnostics discarded_;
};

/// While it lives, nothing is reported and no reference is recorded.
class Trial {
public:
    explicit Trial(Context& context) : context_(context), errorsBefore_(context.errorCount_) { ++context.quiet_; }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;
    ~Trial() {
        --context_.quiet_;
        context_.errorCount_ = errorsBefore_;
    }
    bool failed() const { return context_.errorCount_ != errorsBefore_; }

private:
    Context& context_;
    size_t errorsBefore_;
};

/// Gives a variable a value until the end of the scope.
template <typename T>
class Override {
public:
    Override(T& variable, std::type_identity_t<T> value) : variable_(variable), saved_(variable) { variable = value; }
    Override(const Override&) = delete;
    Override& operator=(const Override&) = delete;
    ~Override() { variable_ = saved_; }

private:
    T& variable_;
    T saved_;
};

/// How deeply expressions and statements may nest: more than the parser's longest chain inside its deepest brackets.
inline constexpr int nestingLimit = 2048;

}  // namespace slanglens::sema::exprs
