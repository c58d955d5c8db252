#include "lower/body/exits.h"

#include <algorithm>

#include "lower/body/expressions.h"
#include "lower/body/probes.h"
#include "lower/body/statements.h"
#include "lower/coerce.h"
#include "sema/types.h"

namespace slanglens::lower {
namespace {

/// Runs what the scopes from `first` on have deferred, the latest first.
void runDeferred(Frame& frame, size_t first) {
    std::vector<const sema::Stmt*> deferred;
    for (size_t index = first; index < frame.scopes.size(); ++index) {
        deferred.insert(deferred.end(), frame.scopes[index].deferred.begin(), frame.scopes[index].deferred.end());
    }
    if (deferred.empty()) return;
    const Override hidden(frame.scopes, {});
    const SourceRange range = frame.out.range;
    for (auto stmt = deferred.rbegin(); stmt != deferred.rend(); ++stmt) lowerBranch(frame, *stmt);
    frame.at(range);
}

bool takes(Context& context, sema::Type caught, sema::Type thrown) {
    caught = context.link(caught);
    thrown = context.link(thrown);
    return caught == thrown || (sema::isInterfaceType(caught) && context.unions.conforms(thrown, caught));
}

size_t scopeOf(Frame& frame, const sema::Stmt* target) {
    for (size_t index = frame.scopes.size(); index-- > 0;) {
        if (frame.scopes[index].stmt == target) return index;
    }
    frame.context.broken("an exit has no target");
}

}  // namespace

void inScope(Frame& frame, Scope scope, const std::function<void()>& write) {
    const ProbedScope variables(frame);
    frame.scopes.push_back(std::move(scope));
    write();
    if (!frame.out.isClosed()) runDeferred(frame, frame.scopes.size() - 1);
    frame.scopes.pop_back();
}

void inBlock(Frame& frame, const std::function<void(ir::Inst*)>& write) {
    ir::Inst* block = frame.out.makeBlock();
    frame.out.inside(block->regions[0], [&] { write(block); });
    if (frame.brokenOutOf.contains(block)) return;
    for (ir::Inst* inst : *block->regions[0]) frame.out.region()->insert(inst);
    block->remove();
}

void closeIfDeadEnd(Frame& frame, ir::Inst* control) {
    if (frame.brokenOutOf.contains(control)) return;
    const auto& regions = control->regions;
    const bool mayBeSkipped =
        control->op == ir::Op::Switch &&
        std::none_of(regions.begin(), regions.end(), [](const ir::Region* each) { return each->isDefault; });
    const bool allLeave =
        std::all_of(regions.begin(), regions.end(), [](const ir::Region* each) { return each->endsInExit(); });
    if (control->op == ir::Op::Loop || (allLeave && !mayBeSkipped))
        frame.out.emit(ir::Op::Unreachable, frame.module.voidType(), Values{});
}

void breakOutOf(Frame& frame, ir::Inst* target) {
    if (frame.out.isClosed()) return;
    frame.brokenOutOf.insert(target);
    frame.out.makeBreak(target);
}

void lowerBreak(Frame& frame, const sema::Stmt* stmt) {
    const size_t scope = scopeOf(frame, stmt->target);
    runDeferred(frame, scope);
    breakOutOf(frame, frame.scopes[scope].breakTarget);
}

void lowerContinue(Frame& frame, const sema::Stmt* stmt) {
    const size_t scope = scopeOf(frame, stmt->target);
    runDeferred(frame, scope);
    ir::Inst* target = frame.scopes[scope].continueTarget;
    if (target->op == ir::Op::Block) breakOutOf(frame, target);
    if (!frame.out.isClosed()) frame.out.makeContinue(target);
}

void returnValue(Frame& frame, ir::Inst* value) {
    Emitter& out = frame.out;
    runDeferred(frame, 0);
    if (out.isClosed()) return;
    if (value == nullptr && frame.decl->kind == sema::DeclKind::Constructor) value = load(frame, frame.self);
    if (isRefAccessor(frame.decl) && value != nullptr) {
        frame.function->result = value->type;
    } else if (frame.shape->error != nullptr) {
        Values parts{frame.module.boolConstant(false), frame.module.zero(frame.shape->error)};
        if (ir::Inst* result = coerce(out, value, frame.shape->result)) parts.push_back(result);
        value = out.assemble(frame.shape->returned, parts);
    } else {
        value = coerce(out, value, frame.function->result);
    }
    out.makeReturn(value);
}

void lowerReturn(Frame& frame, const sema::Stmt* stmt) {
    const uint32_t start = probe(frame, PointKind::Statement, stmt->range);
    ir::Inst* value = nullptr;
    if (stmt->expr != nullptr && isRefAccessor(frame.decl)) {
        value = addressOf(frame, lowerPlace(frame, stmt->expr));
        if (value == nullptr) frame.context.fail(diag::needsAddress);
    } else if (stmt->expr != nullptr) {
        value = probeValue(frame, lowerValue(frame, stmt->expr), stmt->expr->type, stmt->range, {});
    }
    frame.at(stmt->range);
    probeAfter(frame, start);
    returnValue(frame, value);
}

void throwError(Frame& frame, ir::Inst* error, sema::Type type) {
    Emitter& out = frame.out;
    for (size_t index = frame.scopes.size(); index-- > 0;) {
        const Scope scope = frame.scopes[index];
        if (scope.catchTarget == nullptr) continue;
        if (scope.caught != nullptr && !takes(frame.context, frame.close(sema::typeOf(scope.stmt->decl)), type))
            continue;
        if (scope.caught != nullptr) out.store(scope.caught, coerce(out, error, scope.caught->type->element));
        runDeferred(frame, index);
        breakOutOf(frame, scope.catchTarget);
        return;
    }
    if (frame.shape == nullptr || frame.shape->error == nullptr)
        frame.context.fail(diag::unsupported, "an error that nothing catches");
    Values parts{frame.module.boolConstant(true), coerce(out, error, frame.shape->error)};
    if (ir::Inst* result = out.nothing(frame.shape->result)) parts.push_back(result);
    runDeferred(frame, 0);
    if (!out.isClosed()) out.makeReturn(out.assemble(frame.shape->returned, parts));
}

ir::Inst* unwrapOutcome(Frame& frame, ir::Inst* outcome, sema::Type errorType) {
    Emitter& out = frame.out;
    out.inside(out.makeIf(out.partOf(outcome, 0))->regions[0],
               [&] { throwError(frame, out.partOf(outcome, 1), errorType); });
    return outcome->type->partCount() > 2 ? out.partOf(outcome, 2) : nullptr;
}

}  // namespace slanglens::lower
