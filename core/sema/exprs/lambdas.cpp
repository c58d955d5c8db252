#include "sema/exprs/lambdas.h"

#include <algorithm>

#include "base/diagnostics/statements.h"
#include "sema/conformance.h"
#include "sema/decls/made_syntax.h"
#include "sema/differentiation.h"
#include "sema/exprs/calls.h"
#include "sema/exprs/conversions.h"
#include "sema/exprs/generics.h"
#include "sema/exprs/members.h"
#include "sema/exprs/names.h"
#include "sema/exprs/overloads.h"
#include "sema/exprs/packs.h"
#include "sema/exprs/statements.h"
#include "sema/flow/walk.h"
#include "sema/program.h"

namespace slanglens::sema::exprs {
namespace {

const Expr* captureIn(Context& context, Frame* frame, Decl* owner, Decl* variable, const Expr* value) {
    // An accessor sees the parameters of its subscript.
    if (frame == nullptr || frame->function == owner || frame->function->parent == owner) return value;
    if (frame->closure == nullptr) {
        return context.fail(value->range, diag::outerLocal, variable != nullptr ? variable->name : Name("this"));
    }
    auto known = std::find_if(frame->captures.begin(), frame->captures.end(),
                              [&](const Frame::Capture& each) { return each.variable == variable; });
    if (known == frame->captures.end()) {
        if (isRefTo(value->type, DeclKind::Struct) && value->type->decl->has(AttributeKind::NonCopyable)) {
            context.report(value->range, diag::nonCopyableCapture, toString(value->type));
        }
        const Expr* outside = captureIn(context, frame->outer, owner, variable, value);
        Decl* field = addCapture(frame->closure, variable != nullptr ? variable->name : Name("outer"), value->type);
        known = frame->captures.insert(known, {variable, field, outside});
    }
    const Type closure = selfRef(frame->closure);
    const Expr* self = context.make(ExprKind::This, closure, value->range);
    return fieldOf(context, self, makeRef(known->field, closure->arguments), value->range);
}

/// A lambda takes no attribute, so it is differentiable when that would hide no lost derivative.
bool canDifferentiate(Decl* site, Decl* method) {
    const auto hasDerivative = [&](Type type) { return type != nullptr && differentialOf(site, type) != nullptr; };
    const auto losesDerivative = [&](const Expr& call) {
        if (call.term == nullptr || call.term->hasError) return true;
        const Term* callee = call.kind == ExprKind::Storage ? flow::accessorFor(call, false) : call.term;
        return callee != nullptr && differentiabilityOf(site, callee) != Differentiability::Backward &&
               (hasDerivative(call.type) || is(call.type, BuiltinType::Void)) &&
               std::any_of(call.operands.begin(), call.operands.end(),
                           [&](const Expr* operand) { return hasDerivative(operand->type); });
    };
    bool can = hasDerivative(typeOf(method));
    const Expr* excused = nullptr;
    flow::forEachExpr(can ? method->body->root : nullptr, [&](const Expr& expr) {
        if (expr.kind == ExprKind::NoDiff) excused = expr.operands[0];
        const bool isCall = expr.kind == ExprKind::Call || expr.kind == ExprKind::Storage;
        if (&expr != excused && (expr.kind == ExprKind::CallValue || (isCall && losesDerivative(expr)))) can = false;
    });
    return can;
}

void conformToFunc(Context& context, Decl* closure, Decl* method) {
    const Signature signature = signatureOf(selfRef(method));
    std::vector<Type> parameters;
    for (const SignatureParameter& parameter : signature.parameters) {
        if (isWritten(parameter.direction)) context.report(parameter.decl->range, diag::lambdaWritesParameter);
        if (isWritten(parameter.direction) || parameter.type->hasError) return;
        parameters.push_back(parameter.type);
    }
    if (signature.result->hasError) return;
    const std::array arguments{signature.result, makePack(context.program, parameters)};
    addConformance(closure, applyGeneric(context.site, BuiltinType::IFunc, arguments));
    if (!canDifferentiate(context.site, method)) return;

    addAttribute(method, AttributeKind::Differentiable);
    const Type differentiable = selfRef(context.program.builtin(BuiltinType::IDifferentiable));
    const auto isDifferentiable = [&](Type type) { return findWitness(context.site, type, differentiable) != nullptr; };
    const Decls captures = fieldsOf(closure);
    if (std::any_of(captures.begin(), captures.end(), [&](Decl* field) { return isDifferentiable(typeOf(field)); }))
        addConformance(closure, differentiable);
    if (isDifferentiable(signature.result) && std::all_of(parameters.begin(), parameters.end(), isDifferentiable))
        addConformance(closure, applyGeneric(context.site, BuiltinType::IDifferentiableFunc, arguments));
}

const Expr* checkClosure(Context& context, const syntax::Decl& function, SourceRange range) {
    const Scope scope(context, range);
    Decl* closure = declareClosure(context.site, &function);
    Frame frame;
    frame.closure = closure;
    frame.function = membersOf(closure)[0];
    frame.infersResult = function.type == nullptr;
    if (!frame.infersResult) frame.result = typeOf(frame.function);
    checkNestedFunction(context, frame);
    if (frame.infersResult) setType(frame.function, frame.result != nullptr ? frame.result : voidType(context.program));
    checkHeader(frame.function);
    conformToFunc(context, closure, frame.function);

    std::vector<const Expr*> captured;
    for (const Frame::Capture& each : frame.captures) captured.push_back(each.value);
    return context.make(ExprKind::Aggregate, selfRef(closure), range, captured);
}

/// `(parameters) -> result { return callee(parameters); }`
const Expr* forwardingClosure(Context& context, const syntax::Expr* callee, Terms types, Type result,
                              SourceRange range) {
    Arena& arena = context.unit.arena;
    std::vector<const syntax::Decl*> parameters;
    std::vector<const syntax::Expr*> operands{callee};
    for (const Type type : types) {
        auto* parameter = arena.make<syntax::Decl>();
        parameter->kind = syntax::DeclKind::Parameter;
        parameter->name = Name("argument" + std::to_string(parameters.size()));
        parameter->type = quoteTerm(context.unit, type);
        parameters.push_back(parameter);
        auto* use = arena.make<syntax::Expr>();
        use->kind = syntax::ExprKind::Identifier;
        use->name = parameter->name;
        operands.push_back(use);
    }
    auto* call = arena.make<syntax::Expr>();
    call->kind = syntax::ExprKind::Call;
    call->operands = arena.copy(operands);
    auto* returned = arena.make<syntax::Stmt>();
    returned->kind = syntax::StmtKind::Return;
    returned->expr = call;
    auto* block = arena.make<syntax::Stmt>();
    block->kind = syntax::StmtKind::Block;
    block->statements = arena.copy(std::array<const syntax::Stmt*, 1>{returned});
    auto* lambda = arena.make<syntax::Decl>();
    lambda->kind = syntax::DeclKind::Function;
    lambda->type = quoteTerm(context.unit, result);
    lambda->parameters = arena.copy(parameters);
    lambda->body = arena.make<syntax::Body>(syntax::Body{block});
    return checkClosure(context, *lambda, range);
}

}  // namespace

const Expr* checkLambda(Context& context, const syntax::Expr& expr) {
    return checkClosure(context, *expr.decl, expr.range);
}

const Expr* capture(Context& context, Decl* owner, Decl* variable, const Expr* value) {
    return captureIn(context, context.frame, owner, variable, value);
}

Type functionTypeOf(Program& program, const Signature& signature) {
    std::vector<Type> types{withoutNoDiff(signature.result)};
    for (const SignatureParameter& parameter : signature.parameters) {
        const Type type = withoutNoDiff(parameter.type);
        const Terms parts = type->kind == TermKind::Pack ? type->arguments : Terms(&type, 1);
        types.insert(types.end(), parts.begin(), parts.end());
    }
    return makeTerm(program, TermKind::Function, types);
}

DeclRef closureMethodOf(Type type) {
    if (!isRefTo(type, DeclKind::Struct) || !isClosure(type->decl)) return nullptr;
    return makeRef(membersOf(type->decl)[0], type->arguments);
}

const Expr* tryFunctionValue(Context& context, const Group& group, Type wanted, SourceRange range) {
    const Term* callable = nullptr;
    Found found = group.candidates.front();
    if (wanted != nullptr) {
        std::vector<Operand> arguments;
        for (const Type parameter : wanted->arguments.subspan(1))
            arguments.emplace_back(placeholder(context, parameter));
        const OverloadResolver resolver(context, group, arguments);
        if (resolver.best() == nullptr) return nullptr;
        callable = resolver.best()->callable;
        found = resolver.best()->found;
    } else {
        std::vector<const Term*> arguments;
        const bool isOverloaded = group.candidates.size() > 1 && group.candidates[1].distance == found.distance;
        if (isOverloaded || !isCallable(found.decl) ||
            !placeWrittenArguments(context, found, group.written, arguments) ||
            completeArguments(context.site, found.decl, arguments) != nullptr) {
            return nullptr;
        }
        callable =
            applyDerivatives(context.program, group, intern(context.program, TermKind::Ref, found.decl, arguments));
    }
    const Signature signature = signatureOf(callable);
    const Type type = functionTypeOf(context.program, signature);
    if (signature.self || (wanted != nullptr && !isSameType(context, type, wanted))) return nullptr;
    checkUsable(context, found, range);
    referToCallable(context, group, callable, Reference::Role::Read);
    Expr* function = context.make(ExprKind::Global, wanted != nullptr ? wanted : type, range);
    function->term = callable;
    return function;
}

const Expr* withResultType(Context& context, const Expr* lambda, Type result) {
    const Type own = functionTypeOf(context.program, signatureOf(closureMethodOf(lambda->type)));
    if ((*own)[0] == result) return lambda;
    auto* empty = context.unit.arena.make<syntax::Expr>();
    empty->kind = syntax::ExprKind::Call;
    empty->operands = context.unit.arena.copy(std::array{quoteTerm(context.unit, lambda->type)});
    return forwardingClosure(context, empty, own->arguments.subspan(1), result, lambda->range);
}

}  // namespace slanglens::sema::exprs
