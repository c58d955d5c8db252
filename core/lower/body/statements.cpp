#include "lower/body/statements.h"
#include "lower/body/aggregates.h"

#include <algorithm>

#include "layout/shapes.h"
#include "lower/body/assembly.h"
#include "lower/body/calls.h"
#include "lower/body/exits.h"
#include "lower/body/expressions.h"
#include "lower/body/probes.h"
#include "lower/body/slangc_order.h"
#include "lower/body/switches.h"
#include "lower/body/unroll_rules.h"
#include "lower/coerce.h"
#include "lower/constants.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

using sema::StmtKind;

constexpr int64_t compileTimeLoopLimit = 1 << 16;

/// It is initialized when control first reaches it, unless its first value is a constant.
void lowerStaticLocal(Frame& frame, const sema::Stmt* stmt, const ir::Type* type) {
    Emitter& out = frame.out;
    ir::Inst* global = frame.context.globals.staticLocal(frame.close(sema::selfRef(stmt->decl)));
    const Place* place = frame.locals[stmt->decl] = addressPlace(frame, global);
    const bool isImplied = startsAtDefault(frame.context, stmt->decl, type);
    if (stmt->expr == nullptr && !isImplied) return;
    ir::Inst* once = out.makeIf(frame.module.boolConstant(false));
    ir::Inst* value = nullptr;
    out.inside(once->regions[1], [&] {
        value = coerce(out, stmt->expr != nullptr ? lowerValue(frame, stmt->expr) : defaultOf(frame, stmt->decl), type);
    });
    if (once->regions[1]->empty() && isKnown(value)) {
        once->remove();
        frame.module.setOperands(global, Values{value});
        return;
    }
    ir::Inst* isSet = frame.context.globals.flagOf(global);
    once->setOperand(0, ir::Builder(frame.module, once).load(isSet));
    out.inside(once->regions[1], [&] {
        store(frame, place, value);
        out.store(isSet, frame.module.boolConstant(true));
    });
}

void lowerVariable(Frame& frame, const sema::Stmt* stmt) {
    const sema::Decl* local = stmt->decl;
    const ir::Type* type = frame.typeOf(sema::typeOf(stmt->decl));
    // Its uses may all fold away here, and still not in slangc.
    if (!frame.isLibrary)
        layout::checkShape(type, frame.context.request.target, local->range, frame.context.diagnostics);
    const bool isLasting = local->has(syntax::Modifier::Static) && !local->has(syntax::Modifier::Const);
    if (isLasting || local->has(syntax::Modifier::GroupShared)) {
        lowerStaticLocal(frame, stmt, type);
        return;
    }
    const bool isHoisted = frame.hoisted.contains(local);
    if (stmt->expr == nullptr && startsAtDefault(frame.context, local, type)) {
        ir::Inst* value = defaultOf(frame, stmt->decl);
        store(frame, isHoisted ? frame.locals.at(local) : declare(frame, local, type), value);
        return;
    }
    if (stmt->expr == nullptr) {
        if (isHoisted) return;
        const Place* variable = declare(frame, local, type);
        if (sema::isInterfaceType(sema::typeOf(stmt->decl))) frame.unsetInterfaces.push_back(variable->inst);
        return;
    }
    refuseAtomicCopy(frame, stmt->decl, stmt->expr);
    const Place* value = snapshot(frame, convertedPlace(frame, lowerPlace(frame, stmt->expr), type));
    frame.at(stmt->range);
    if (isHoisted) {
        store(frame, frame.locals.at(local), load(frame, value));
    } else {
        bind(frame, local, value);
    }
}

/// In `int a = 1, b = 2`, both start at the type. The temporary of an `if (let ...)` has the range of the whole.
SourceRange declarationRange(Frame& frame, const sema::Stmt* stmt) {
    if (stmt->decl->name.empty() && stmt->expr != nullptr) return stmt->expr->range;
    if (frame.probing->variable == ir::noEntry) return stmt->range;
    const SourceRange last = frame.module.sourceMap->variables[frame.probing->variable].range;
    const bool isLater = last.segment == stmt->range.segment && last.first >= stmt->range.first;
    return isLater ? stmt->decl->range.to(stmt->range) : stmt->range;
}

void lowerDeclaration(Frame& frame, const sema::Stmt* stmt) {
    if (!frame.probing) return lowerVariable(frame, stmt);
    const SourceRange range = declarationRange(frame, stmt);
    const uint32_t start = stmt->expr != nullptr ? probe(frame, PointKind::Statement, range) : ir::noEntry;
    lowerVariable(frame, stmt);
    if (!frame.hoisted.contains(stmt->decl)) describeLocal(frame, stmt->decl);
    if (stmt->expr != nullptr && !stmt->decl->name.empty())
        probeAssigned(frame, frame.locals.at(stmt->decl), sema::typeOf(stmt->decl), range, stmt->decl->range);
    probeAfter(frame, start);
}

void lowerEffects(Frame& frame, PointKind kind, SourceRange range, const sema::Expr* expr) {
    const uint32_t start = probe(frame, kind, range);
    lowerIgnored(frame, expr);
    probeAfter(frame, start);
}

void lowerArm(Frame& frame, const sema::Stmt* stmt) {
    if (stmt != nullptr) probe(frame, PointKind::Arm, stmt->range);
    lowerBranch(frame, stmt);
}

void lowerBlock(Frame& frame, const sema::Stmt* stmt) {
    const auto write = [&](ir::Inst* block) {
        inScope(frame, {.stmt = stmt, .breakTarget = block}, [&] {
            lowerStatements(frame, stmt->statements);
            const bool isBody = frame.depth == 1;
            if (isBody) probe(frame, PointKind::Exit, {stmt->range.segment, stmt->range.last, stmt->range.last});
        });
    };
    if (frame.usage.isBrokenOutOf(stmt)) {
        inBlock(frame, write);
    } else {
        write(nullptr);
    }
}

void lowerIf(Frame& frame, const sema::Stmt* stmt) {
    ir::Inst* condition = lowerProbed(frame, PointKind::Statement, stmt->expr);
    if (const auto known = knownTruth(condition)) {
        if (const sema::Stmt* dead = *known ? stmt->other : stmt->body) probeDeadCode(frame, dead->range);
        lowerBranch(frame, *known ? stmt->body : stmt->other);
        return;
    }
    frame.at(stmt->expr->range);
    ir::Inst* branch = frame.out.makeIf(condition);
    annotateControl(frame, branch, stmt);
    frame.out.inside(branch->regions[0], [&] { lowerArm(frame, stmt->body); });
    frame.out.inside(branch->regions[1], [&] { lowerArm(frame, stmt->other); });
    closeIfDeadEnd(frame, branch);
}

void leaveUnless(Frame& frame, const sema::Expr* test, ir::Inst* loop) {
    if (test == nullptr || frame.out.isClosed()) return;
    ir::Inst* condition = lowerProbed(frame, PointKind::LoopTest, test);
    frame.at(test->range);
    const auto known = knownTruth(condition);
    if (known == false) breakOutOf(frame, loop);
    if (!known) frame.out.inside(frame.out.makeIf(condition)->regions[1], [&] { breakOutOf(frame, loop); });
}

void lowerLoop(Frame& frame, const sema::Stmt* stmt) {
    Emitter& out = frame.out;
    const auto body = [&](ir::Inst* breakTarget, ir::Inst* continueTarget) {
        inScope(frame, {stmt, breakTarget, continueTarget}, [&] { lowerBranch(frame, stmt->body); });
    };
    // `do ... while (false)` is how macros and early exits are written, and is no loop.
    if (stmt->testsLast && stmt->expr->kind == sema::ExprKind::Literal && !stmt->expr->value.truth()) {
        inBlock(frame, [&](ir::Inst* block) { body(block, block); });
        return;
    }
    const auto limit =
        stmt->maxIterations != nullptr ? evaluate(frame.context, frame.close(stmt->maxIterations), true) : std::nullopt;
    probe(frame, PointKind::Loop, stmt->range);
    const ProbedScope trips(frame);
    if (frame.probing) ++frame.probing->loops;
    ir::Inst* loop = out.makeLoop(limit ? std::max<int64_t>(limit->integer(), 0) : 0);
    annotateControl(frame, loop, stmt);
    out.inside(loop->regions[0], [&] {
        probe(frame, PointKind::Trip, stmt->range);
        if (stmt->testsLast) {
            inBlock(frame, [&](ir::Inst* block) { body(loop, block); });
            leaveUnless(frame, stmt->expr, loop);
        } else {
            leaveUnless(frame, stmt->expr, loop);
            if (!out.isClosed()) body(loop, loop);
        }
    });
    if (stmt->step != nullptr)
        out.inside(loop->regions[1], [&] { lowerEffects(frame, PointKind::LoopStep, stmt->step->range, stmt->step); });
    closeIfDeadEnd(frame, loop);
}

void lowerCompileTimeFor(Frame& frame, const sema::Stmt* stmt) {
    const auto bound = [&](const sema::Expr* expr) {
        const auto value = expr != nullptr ? ir::constantInteger(lowerValue(frame, expr)) : std::optional<int64_t>(0);
        if (!value) frame.context.fail(diag::notConstantHere, "the range of '$for'");
        return *value;
    };
    const int64_t first = bound(stmt->expr);
    const int64_t end = bound(stmt->step);
    for (int64_t index = first; index < end && !frame.out.isClosed(); ++index) {
        if (++frame.compileTimeIterations > compileTimeLoopLimit)
            frame.context.fail(diag::limitExceeded, "the number of '$for' iterations in a function",
                               compileTimeLoopLimit);
        const ProbedScope counter(frame);
        bind(frame, stmt->decl, frame.module.intConstant(index));
        describeLocal(frame, stmt->decl);
        lowerBranch(frame, stmt->body);
    }
}

void lowerCatch(Frame& frame, const sema::Stmt* stmt) {
    ir::Inst* caught =
        stmt->decl != nullptr ? declare(frame, stmt->decl, frame.typeOf(sema::typeOf(stmt->decl)))->inst : nullptr;
    inBlock(frame, [&](ir::Inst* whole) {
        inBlock(frame, [&](ir::Inst* attempt) {
            inScope(frame, {.stmt = stmt, .catchTarget = attempt, .caught = caught},
                    [&] { lowerBranch(frame, stmt->body); });
            breakOutOf(frame, whole);
        });
        const ProbedScope handler(frame);
        if (stmt->decl != nullptr) describeLocal(frame, stmt->decl);
        lowerBranch(frame, stmt->other);
    });
}

void lowerStatement(Frame& frame, const sema::Stmt* stmt) {
    const Nesting nesting(frame.context, frame.depth, codeNestingLimit, "the nesting of code");
    frame.at(stmt->range);
    warnOfSlangcOrder(frame, stmt);
    if (stmt->kind == StmtKind::Break || stmt->kind == StmtKind::Continue || stmt->kind == StmtKind::Discard)
        probeAfter(frame, probe(frame, PointKind::Statement, stmt->range));
    switch (stmt->kind) {
    case StmtKind::Block: lowerBlock(frame, stmt); break;
    case StmtKind::Variable: lowerDeclaration(frame, stmt); break;
    case StmtKind::Expression: lowerEffects(frame, PointKind::Statement, stmt->range, stmt->expr); break;
    case StmtKind::If: lowerIf(frame, stmt); break;
    case StmtKind::Loop: lowerLoop(frame, stmt); break;
    case StmtKind::CompileTimeFor: lowerCompileTimeFor(frame, stmt); break;
    case StmtKind::Switch: lowerSwitch(frame, stmt); break;
    case StmtKind::Case: frame.context.broken("a case outside a switch");
    case StmtKind::TargetSwitch: lowerTargetSwitch(frame, stmt); break;
    case StmtKind::StageSwitch: lowerStageSwitch(frame, stmt); break;
    case StmtKind::IntrinsicAsm: returnValue(frame, lowerTargetCode(frame, stmt->names[0], stmt->arguments)); break;
    case StmtKind::Break: lowerBreak(frame, stmt); break;
    case StmtKind::Continue: lowerContinue(frame, stmt); break;
    case StmtKind::Return: lowerReturn(frame, stmt); break;
    case StmtKind::Discard: frame.out.emit(ir::Op::Discard, frame.module.voidType(), Values{}); break;
    case StmtKind::Defer: frame.scopes.back().deferred.push_back(stmt->body); break;
    case StmtKind::Throw:
        throwError(frame, lowerProbed(frame, PointKind::Statement, stmt->expr), frame.close(stmt->expr->type));
        break;
    case StmtKind::Catch: lowerCatch(frame, stmt); break;
    }
}

}  // namespace

void lowerStatements(Frame& frame, sema::Stmts statements) {
    for (const sema::Stmt* stmt : statements) {
        frame.out.isClosed() ? probeDeadCode(frame, stmt->range) : lowerStatement(frame, stmt);
    }
}

void lowerBranch(Frame& frame, const sema::Stmt* stmt) {
    if (stmt != nullptr) inScope(frame, {}, [&] { lowerStatements(frame, {&stmt, 1}); });
}

void annotateControl(Frame& frame, ir::Inst* control, const sema::Stmt* stmt) {
    if (stmt->syntax == nullptr) return;
    for (const syntax::Attribute& attribute : stmt->syntax->attributes) {
        if (attribute.kind == AttributeKind::ForceUnroll) checkUnrolling(frame, stmt);
        if (attribute.kind == AttributeKind::Custom) continue;
        ir::Annotation annotation{attribute.kind, {}};
        // A loop's bound may name a local, so the checker has folded it.
        if (!attribute.arguments.empty() && control->immediate != 0 &&
            (attribute.kind == AttributeKind::MaxIters || attribute.kind == AttributeKind::ForceUnroll)) {
            annotation.arguments.push_back({.value = Scalar::ofInteger(ScalarKind::Int32, control->immediate)});
        } else if (attribute.arguments.size() == 1 && attribute.arguments[0]->kind == syntax::ExprKind::Literal) {
            annotation.arguments.push_back({.value = attribute.arguments[0]->value});
        }
        frame.module.annotate(control, std::move(annotation));
    }
}

}  // namespace slanglens::lower
