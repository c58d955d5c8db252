#include "eval/compile.h"

#include <algorithm>

#include "base/diagnostics/examples.h"
#include "eval/clauses.h"
#include "eval/gradient.h"
#include "pipeline/compile.h"
#include "sema/decls/made_syntax.h"
#include "sema/flow/walk.h"

namespace slanglens::eval {
namespace {

using namespace sema;

/// Gives the function a body that runs the assignments, and returns the value.
void define(Decl* function, Exprs assignments, const Expr* value) {
    Arena& arena = function->unit->arena;
    std::vector<const Stmt*> statements;
    const auto add = [&](StmtKind kind, const Expr* expr) {
        statements.push_back(arena.make<Stmt>(Stmt{.kind = kind, .range = expr->range, .expr = expr}));
    };
    for (const Expr* assignment : assignments) add(StmtKind::Expression, assignment);
    add(is(value->type, BuiltinType::Void) ? StmtKind::Expression : StmtKind::Return, value);
    function->body->root = arena.make<Stmt>(Stmt{.range = function->range, .statements = arena.copy(statements)});
    setType(function, value->type);
}

const Expr* tupleOf(Unit& unit, const std::vector<const Expr*>& parts) {
    std::vector<Type> types;
    types.reserve(parts.size());
    for (const Expr* part : parts) types.push_back(part->type);
    return unit.arena.make<Expr>(Expr{.kind = ExprKind::Aggregate,
                                      .range = parts[0]->range,
                                      .type = tupleType(unit.program, types),
                                      .operands = unit.arena.copy(parts)});
}

const Term* calleeOf(const Expr& call) {
    return call.kind == ExprKind::Call ? call.term : flow::accessorFor(call, false);
}

/// The same call by way of a function of its own, since a built-in may be lowered to plain instructions.
const Expr* wrapped(Unit& unit, Decl* scope, const Expr& call) {
    Decl* function = makeFunction(unit, scope, call.range);
    addAttribute(function, AttributeKind::Differentiable);
    std::vector<const Expr*> passed;
    for (const SignatureParameter& like : flow::operandsOf(calleeOf(call))) {
        Decl* parameter = addParameter(function, like, call.range);
        passed.push_back(unit.arena.make<Expr>(Expr{
            .kind = ExprKind::Local, .isMutable = true, .range = call.range, .type = like.type, .decl = parameter}));
    }
    Expr* inner = unit.arena.make<Expr>(call);
    inner->operands = unit.arena.copy(passed);
    define(function, {}, inner);
    Expr* outer = unit.arena.make<Expr>(call);
    outer->kind = ExprKind::Call;
    outer->term = selfRef(function);
    return outer;
}

const Expr* replaced(Unit& unit, const Expr* whole, const Expr* from, const Expr* to) {
    if (whole == from) return to;
    std::vector<const Expr*> operands;
    for (const Expr* operand : whole->operands) operands.push_back(replaced(unit, operand, from, to));
    Expr* copy = unit.arena.make<Expr>(*whole);
    copy->operands = unit.arena.copy(operands);
    return copy;
}

ir::Inst* findCall(const Compiled& compiled, SourceRange site, SourceRange callee) {
    for (ir::Inst* inst : ir::allInsts(compiled.value->body)) {
        if (inst->op == ir::Op::Call && inst->range == site && inst->callee->range == callee &&
            inst->callee->isDifferentiable)
            return inst;
    }
    return nullptr;
}

bool readsUniform(ir::Function* root) {
    for (const ir::Function* function : ir::reachableFunctions({&root, 1})) {
        for (const ir::Inst* inst : ir::allInsts(function->body)) {
            for (const ir::Inst* operand : inst->operands()) {
                if (operand->op == ir::Op::Global && operand->type->space == ir::AddressSpace::Uniform) return true;
            }
        }
    }
    return false;
}

void makeLasting(const Expression& expression, ir::Module& module) {
    for (ir::Function* function : module.functions) {
        if (expression.lasting(function->range) == function->range) continue;
        function->range = expression.lasting(function->range);
        for (ir::Inst* parameter : function->parameters) parameter->range = expression.lasting(parameter->range);
        if (function->body == nullptr) continue;
        for (ir::Inst* inst : ir::allInsts(function->body)) inst->range = expression.lasting(inst->range);
    }
}

}  // namespace

Compiler::Compiler(workspace::Workspace& workspace, const pipeline::Selection& selection, Diagnostics& diagnostics)
    : roots_(workspace, selection, diagnostics) {}

std::optional<Compiled> Compiler::lower(const Expression& expression, const Expr* value, bool isDifferentiable,
                                        Diagnostics& diagnostics) {
    Unit unit(module()->unit.program);
    Decl* function = makeFunction(unit, module()->root, expression.valueRange);
    stateOf(function).parameters = parametersOf(expression.function);
    // That keeps its calls as they are declared, and gives their callees their rules.
    if (isDifferentiable) addAttribute(function, AttributeKind::Differentiable);
    define(function, expression.assignments, value);
    std::vector<const Term*> named;
    for (const Reference& reference : expression.unit->references) {
        const bool isGlobal = reference.decl != nullptr && reference.decl->kind == DeclKind::Variable;
        named.insert(named.end(), {reference.target, reference.type, isGlobal ? selfRef(reference.decl) : nullptr});
    }
    std::erase(named, nullptr);
    Diagnostics found;
    Compiled compiled{roots_.lower(selfRef(function), named, found)};
    for (Diagnostic diagnostic : found.items()) {
        diagnostic.range = expression.lasting(diagnostic.range);
        for (RelatedLocation& related : diagnostic.related) related.range = expression.lasting(related.range);
        // Each form finds the same warnings, and `check --target` is the place for them.
        if (diagnostic.severity == Severity::Error) diagnostics.add(std::move(diagnostic));
    }
    if (compiled.module == nullptr) return {};
    makeLasting(expression, *compiled.module);
    compiled.value = compiled.module->roots.front();
    compiled.value->stage = Stage::Compute;
    compiled.value->isDifferentiable = compiled.value->isResultDifferentiable = false;
    return compiled;
}

bool Compiler::findGiven(const Expression& expression, Compiled& compiled, Diagnostics& diagnostics) {
    std::vector<const Expr*> values;
    for (const Input& input : expression.inputs) {
        compiled.given.push_back({input.name, expression.lasting(input.range), {}, input.shape, input.file});
        if (input.value != nullptr) values.push_back(input.value);
    }
    if (values.empty()) return true;
    Unit unit(module()->unit.program);
    const std::optional<Compiled> form = lower(expression, tupleOf(unit, values), false, diagnostics);
    if (!form || !pipeline::finish(*form->module, diagnostics)) return false;
    if (readsUniform(form->value)) {
        diagnostics.report(compiled.given[0].range, diag::badWhere, "its values cannot depend on shader parameters");
        return false;
    }
    const std::optional<Runner> runner = Runner::prepare(*form->module, form->value, diagnostics);
    interp::Bindings none;
    std::string printed;
    const std::optional<Outcome> outcome =
        runner ? runner->run(none, exampleSteps, printed, diagnostics) : std::nullopt;
    if (!outcome) return false;
    auto next = outcome->scalars.begin();
    for (size_t index = 0; index < expression.inputs.size(); ++index) {
        if (expression.inputs[index].value != nullptr) compiled.given[index].values = *next++;
    }
    return true;
}

std::optional<Compiled> Compiler::compile(const Expression& expression, Gradient gradient, Diagnostics& diagnostics,
                                          const Decl* function, const Expr* chosen) {
    const Diagnostics own = expression.diagnostics();
    diagnostics.append(own);
    if (own.hasErrors()) return {};
    const Expr* call = chosen != nullptr || gradient == Gradient::Unwanted ? chosen : expression.callOf(function);
    const Term* callee = call != nullptr ? calleeOf(*call) : nullptr;
    const Differentiability kind =
        callee != nullptr ? differentiabilityOf(module()->root, callee) : Differentiability::None;
    std::string obstacle = callee == nullptr ? "the expression is not a call"
                           : kind == Differentiability::None
                               ? fmt::format("'{}' is not differentiable", toString(callee))
                           : callee->hasOpened ? "it calls a method of an interface value"
                                               : "";
    const bool isOfLibrary = callee != nullptr && isInLibrary(flow::calleeOf(*call));
    const bool derives = obstacle.empty() && (gradient == Gradient::Required || !isOfLibrary);
    std::optional<Compiled> compiled = lower(expression, expression.value, derives, diagnostics);
    if (compiled && derives) {
        const SourceRange site = expression.lasting(call->range);
        if (callee->kind == TermKind::Ref) compiled->call = findCall(*compiled, site, callee->decl->range);
        if (compiled->call == nullptr) {
            Unit unit(module()->unit.program);
            const Expr* value = replaced(unit, expression.value, call, wrapped(unit, module()->root, *call));
            compiled = lower(expression, value, true, diagnostics);
            if (compiled) compiled->call = findCall(*compiled, site, site);
        }
    }
    if (!compiled) return {};
    if (derives) {
        compiled->mode = kind == Differentiability::Backward ? ir::Derivation::Backward : ir::Derivation::Forward;
        obstacle = compiled->call != nullptr ? addGradientForm(*compiled) : "the call is never made";
    }
    if (gradient == Gradient::Required && compiled->gradient == nullptr) {
        diagnostics.report(expression.lasting(expression.valueRange), diag::noGradient, obstacle);
        return {};
    }
    if (kind != Differentiability::None && !obstacle.empty())
        diagnostics.report(expression.lasting(expression.valueRange), diag::exampleUnchecked, obstacle);
    if (!findGiven(expression, *compiled, diagnostics)) return {};
    return compiled;
}

std::optional<Compiled> Compiler::compileExpected(const Expression& expression, Diagnostics& diagnostics) {
    Unit unit(module()->unit.program);
    std::vector<const Expr*> parts{expression.expected, expression.tolerance};
    std::erase(parts, nullptr);
    return lower(expression, tupleOf(unit, parts), false, diagnostics);
}

}  // namespace slanglens::eval
