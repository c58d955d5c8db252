// The checker's entry points.
#include "sema/body.h"

#include <algorithm>
#include <memory>

#include "base/diagnostics/common.h"
#include "sema/exprs/construction.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/expressions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/statements.h"
#include "sema/exprs/variables.h"
#include "sema/first_value.h"
#include "sema/flow/walk.h"

namespace slanglens::sema {
namespace {

using exprs::Context;
using exprs::Operand;

/// Whether no value of the type inside the variable can outlast a write to it: no local has such a type, and each
/// write is a statement of its own.
bool isOpenedBriefly(const Body& body, SourceRange variable) {
    const auto isWriteOf = [&](const Expr& expr, size_t index) {
        const Expr& operand = *expr.operands[index];
        return operand.kind == ExprKind::Local && operand.decl->range == variable && !expr.type->hasError &&
               (expr.kind == ExprKind::AddressOf || flow::writesOperand(expr, index));
    };
    bool keepsOpened = false;
    int innerWrites = 0;
    flow::forEachStmt(body.root, [&](const Stmt& stmt) {
        keepsOpened = keepsOpened || (stmt.kind == StmtKind::Variable && typeOf(stmt.decl)->hasOpened);
        if (stmt.kind == StmtKind::Expression && stmt.expr->kind == ExprKind::Assign && isWriteOf(*stmt.expr, 0))
            --innerWrites;
    });
    flow::forEachExpr(body.root, [&](const Expr& expr) {
        for (size_t index = 0; index < expr.operands.size(); ++index) innerWrites += isWriteOf(expr, index) ? 1 : 0;
    });
    return !keepsOpened && innerWrites == 0 && body.nested.empty();
}

/// What earlier attempts at a body have shown.
struct Lessons {
    /// In the order of their tokens, as the parser wants them.
    std::vector<syntax::ParseHint> hints;
    HashSet<uint32_t> hinted;
    std::vector<SourceRange> reassigned;

    /// Whether the check rested on a wrong guess. A token keeps its first hint, so trying again always ends.
    bool learnFrom(const Context& context) {
        const size_t before = hints.size();
        for (const syntax::ParseHint& hint : context.hints) {
            if (hinted.insert(hint.token).second) hints.push_back(hint);
        }
        std::ranges::sort(hints, {}, &syntax::ParseHint::token);
        const size_t known = reassigned.size();
        std::vector<SourceRange> judged = reassigned;
        for (const SourceRange variable : context.reassigned) {
            if (std::ranges::count(judged, variable) > 0) continue;
            judged.push_back(variable);
            if (std::ranges::count(context.assumedStable, variable) > 0 && !isOpenedBriefly(*context.body, variable))
                reassigned.push_back(variable);
        }
        return hints.size() > before || reassigned.size() > known;
    }
};

Body* checkBlock(Context& context, Decl* function, const syntax::Stmt& block) {
    Body* body = context.unit.arena.make<Body>(Body{&context.unit, function});
    context.body = body;
    exprs::Frame frame = exprs::frameFor(function);
    body->root = exprs::checkFunctionBody(context, frame, block);
    return body;
}

/// A body with the unit that holds it.
struct CheckedBody {
    std::unique_ptr<Unit> unit;
    Body* body = nullptr;
    bool wantsAnother = false;
};

CheckedBody parseAndCheck(Decl* function, Lessons& lessons, const Probe* probe) {
    CheckedBody checked{std::make_unique<Unit>(function->program())};
    Unit& unit = *checked.unit;
    const syntax::Stmt* block =
        syntax::parseBody(*function->file, *function->syntax->body, lessons.hints, unit.arena, unit.diagnostics);
    Context context(unit, function);
    context.probe = probe;
    context.reassigned = lessons.reassigned;
    checked.body = checkBlock(context, function, *block);
    checked.wantsAnother = lessons.learnFrom(context);
    return checked;
}

CheckedBody checkUntilSettled(Decl* function) {
    Lessons lessons;
    constexpr int attemptLimit = 16;
    for (int attempts = 1;; ++attempts) {
        CheckedBody checked = parseAndCheck(function, lessons, nullptr);
        if (!checked.wantsAnother) return checked;
        if (attempts < attemptLimit) continue;
        // The tree rests on a guess that is known to be wrong, and so may whatever was reported about it.
        checked.unit->diagnostics.truncate(0);
        checked.unit->diagnostics.report(function->range, diag::limitExceeded,
                                         "the number of readings that this function's ambiguous statements need",
                                         attemptLimit);
        return checked;
    }
}

/// Null when it is inferred. The declaration's own type waits for the initializer when it is an unsized array.
Type declaredTypeOf(Context& context, Decl* variable) {
    const syntax::Expr* written = variable->syntax->type;
    if (variable->kind == DeclKind::ValueParameter) return typeOf(variable);
    if (written == nullptr) return nullptr;
    for (const syntax::Expr* type = written; type->kind == syntax::ExprKind::Index; type = type->operands[0]) {
        if (type->operands.size() == 1) return exprs::checkTypeName(context, written);
    }
    return typeOf(variable);
}

}  // namespace

Body* bodyOf(Decl* function) {
    if (function->body != nullptr) return function->body;
    if (function->syntax == nullptr || function->syntax->body == nullptr) return nullptr;
    ++function->program().bodiesChecked;
    if (const syntax::Stmt* block = function->syntax->body->block) {
        Context context(*function->unit, function);
        function->body = checkBlock(context, function, *block);
        return function->body;
    }
    CheckedBody checked = checkUntilSettled(function);
    function->body = checked.body;
    function->body->unit = checked.unit.release();
    return function->body;
}

void discardBody(Decl* function) {
    if (function->body == nullptr || function->body->unit == function->unit) return;
    const std::unique_ptr<Unit> dying(std::exchange(function->body, nullptr)->unit);
}

const Expr* initializerOf(Decl* variable) {
    if (variable->body != nullptr) return variable->body->root->expr;
    if (variable->syntax == nullptr || variable->syntax->initializer == nullptr) return nullptr;
    Context context(*variable->unit, variable);
    // An initializer that needs itself finds an error. The declaration's cycle is reported with its type or value.
    exprs::rememberInitializer(variable, context.error(variable->range));
    const Type declared = declaredTypeOf(context, variable);
    const Expr* value =
        exprs::coerceInitializer(context, exprs::check(context, variable->syntax->initializer), declared);
    exprs::rememberInitializer(variable, value);
    return value;
}

const Expr* firstValueOf(Decl* variable) {
    if (const Expr* written = initializerOf(variable)) return written;
    if (variable->syntax == nullptr || isShaderParameter(variable) || isLinkTime(variable)) return nullptr;
    if (variable->body == nullptr) {
        Context context(*variable->unit, variable);
        const exprs::Trial trial(context);
        exprs::rememberInitializer(variable, nullptr);
        Stmt* statement = context.unit.arena.make<Stmt>(*variable->body->root);
        statement->step = exprs::tryDefaultConstructor(context, typeOf(variable), variable->range);
        if (!trial.failed()) variable->body->root = statement;
    }
    return variable->body->root->step;
}

bool mentionsThis(const Expr* expr) {
    return expr->kind == ExprKind::This || std::ranges::any_of(expr->operands, mentionsThis);
}

bool initializerNamesGenericValue(Decl* field) {
    const auto names = [](auto& self, const Expr* expr) -> bool {
        return (expr->kind == ExprKind::Constant && expr->term->hasParameters) ||
               std::ranges::any_of(expr->operands, [&](const Expr* operand) { return self(self, operand); });
    };
    return initializerOf(field) != nullptr && names(names, initializerOf(field));
}

Type checkType(Decl* site, const syntax::Expr* type) {
    Context context(*site->unit, site);
    return exprs::checkTypeName(context, type);
}

const Term* checkTerm(Decl* site, const syntax::Expr* expr) {
    Context context(*site->unit, site);
    return exprs::toTerm(context, exprs::check(context, expr));
}

const Expr* checkExpr(Decl* site, const syntax::Expr* expr, Type expected) {
    Context context(*site->unit, site);
    return exprs::coerceInitializer(context, exprs::check(context, expr), expected);
}

bool convertsImplicitly(Decl* site, Type from, Type to) {
    Context context(*site->unit, site);
    return exprs::conversionCost(context, exprs::placeholder(context, from), to) < exprs::cost::impossible;
}

LookupResult checkCallableName(Decl* site, const syntax::Expr* name) {
    Context context(*site->unit, site);
    const Operand operand = exprs::check(context, name);
    if (operand.isType()) return exprs::constructorsOf(context, operand.type, {}).candidates;
    if (!operand.isGroup()) {
        if (!operand.isError()) context.report(name->range, diag::notCallable, exprs::describe(operand));
        return {};
    }
    if (!operand.group->hasWritten) return operand.group->candidates;
    LookupResult fitting;
    for (Found found : operand.group->candidates) {
        std::vector<const Term*> arguments;
        if (!exprs::placeWrittenArguments(context, found, operand.group->written, arguments)) continue;
        arguments.erase(std::find(arguments.begin(), arguments.end(), nullptr), arguments.end());
        found.outerArguments = site->unit->arena.copy(arguments);
        fitting.push_back(found);
    }
    return fitting;
}

DeclRef chooseOverload(Decl* site, const LookupResult& candidates, std::span<const SignatureParameter> arguments) {
    Context context(*site->unit, site);
    const exprs::Trial trial(context);
    exprs::Group group;
    group.candidates = candidates;
    std::vector<Operand> values;
    for (const SignatureParameter& argument : arguments) {
        const Type type = withoutNoDiff(argument.type);
        for (const Type part : type->kind == TermKind::Pack ? type->arguments : Terms(&type, 1)) {
            values.emplace_back(exprs::placeholder(context, part));
        }
    }
    const exprs::OverloadResolver resolver(context, group, values);
    return resolver.best() != nullptr ? resolver.best()->callable : nullptr;
}

void probeBody(Decl* function, const Probe& probe) {
    if (function->syntax == nullptr || function->syntax->body == nullptr || function->syntax->body->block != nullptr)
        return;
    Lessons lessons;
    parseAndCheck(function, lessons, &probe);
}

void probeExpr(Decl* site, const syntax::Expr* expr, const Probe& probe) {
    Unit unit(site->program());
    Context context(unit, site);
    context.probe = &probe;
    const exprs::Scope scope(context, expr->range);
    exprs::check(context, expr);
}

}  // namespace slanglens::sema
