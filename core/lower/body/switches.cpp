#include "lower/body/switches.h"

#include <algorithm>

#include "base/diagnostics/slangc_faults.h"
#include "base/target_info.h"
#include "base/words.h"
#include "ir/formulas.h"
#include "lower/annotations.h"
#include "lower/body/assembly.h"
#include "lower/body/exits.h"
#include "lower/body/expressions.h"
#include "lower/body/probes.h"
#include "lower/body/statements.h"
#include "lower/constants.h"
#include "lower/enum_cases.h"
#include "sema/flow/walk.h"

namespace slanglens::lower {
namespace {

using sema::StmtKind;

struct Case {
    const sema::Stmt* stmt;
    std::vector<int64_t> labels;
};
using Cases = std::span<const Case>;

/// It may say yes when the answer is no, which costs only a test that is never made.
bool mayComplete(const Usage& usage, const sema::Stmt* stmt) {
    if (stmt == nullptr) return true;
    switch (stmt->kind) {
    case StmtKind::Break:
    case StmtKind::Continue:
    case StmtKind::Return:
    case StmtKind::Throw:
    case StmtKind::IntrinsicAsm: return false;
    case StmtKind::If: return mayComplete(usage, stmt->body) || mayComplete(usage, stmt->other);
    case StmtKind::Block:
    case StmtKind::Case:
        return usage.isBrokenOutOf(stmt) ||
               std::all_of(stmt->statements.begin(), stmt->statements.end(),
                           [&](const sema::Stmt* inner) { return mayComplete(usage, inner); });
    default: return true;
    }
}

bool hasDefault(Cases cases) {
    return std::any_of(cases.begin(), cases.end(), [](const Case& each) { return each.stmt->isDefault; });
}

std::vector<int64_t> labelsOf(Cases cases) {
    std::vector<int64_t> labels;
    for (const Case& each : cases) labels.insert(labels.end(), each.labels.begin(), each.labels.end());
    return labels;
}

ir::Inst* isAnyOf(Emitter& out, ir::Inst* selector, Cases cases) {
    ir::Inst* result = out.module().boolConstant(false);
    for (const int64_t label : labelsOf(cases)) {
        result = out.compute(BinaryOp::Or, result,
                             out.compute(BinaryOp::Equal, selector, out.integer(selector->type, label)));
    }
    return result;
}

void hoistSharedLocals(Frame& frame, const sema::Stmt* stmt) {
    Usage later;
    for (auto each = stmt->statements.rbegin(); each != stmt->statements.rend(); ++each) {
        for (const sema::Stmt* inner : (*each)->statements) {
            if (inner->kind != StmtKind::Variable || !later.isMentioned(inner->decl)) continue;
            declare(frame, inner->decl, frame.typeOf(sema::typeOf(inner->decl)));
            describeLocal(frame, inner->decl);
            frame.hoisted.insert(inner->decl);
        }
        later.scan(*each);
    }
}

void lowerCase(Frame& frame, const Case& each) {
    inScope(frame, {}, [&] { lowerStatements(frame, each.stmt->statements); });
}

/// Cases that fall into one another share a region. Each but the last runs only if the selector entered at or
/// before it, so no code is repeated and threads meet again where the source has them meet.
void lowerChain(Frame& frame, ir::Inst* selector, Cases chain) {
    Emitter& out = frame.out;
    ir::Inst* hasEntered = out.module().boolConstant(false);
    for (size_t index = 0; index + 1 < chain.size(); ++index) {
        hasEntered = chain[index].stmt->isDefault
                         ? out.compute(UnaryOp::Not, isAnyOf(out, selector, chain.subspan(index + 1)))
                         : out.compute(BinaryOp::Or, hasEntered, isAnyOf(out, selector, chain.subspan(index, 1)));
        out.inside(out.makeIf(hasEntered)->regions[0], [&] { lowerCase(frame, chain[index]); });
    }
    lowerCase(frame, chain.back());
}

/// A `break` of the switch that only some of the paths through `stmt` take, or null.
const sema::Stmt* conditionalBreakIn(const Usage& usage, const sema::Stmt* stmt, const sema::Stmt* choice) {
    const sema::Stmt* found = nullptr;
    sema::flow::forEachStmt(stmt, [&](const sema::Stmt& branch) {
        if (branch.kind != StmtKind::If || branch.expr->kind == sema::ExprKind::Literal || !mayComplete(usage, &branch))
            return;
        sema::flow::forEachStmt(found == nullptr ? &branch : nullptr, [&](const sema::Stmt& inner) {
            if (inner.kind == StmtKind::Break && inner.target == choice) found = &inner;
        });
    });
    return found;
}

void lowerKnownSwitch(Frame& frame, const sema::Stmt* stmt, Cases cases, int64_t selector) {
    auto first = std::find_if(cases.begin(), cases.end(), [&](const Case& each) {
        return std::find(each.labels.begin(), each.labels.end(), selector) != each.labels.end();
    });
    if (first == cases.end())
        first = std::find_if(cases.begin(), cases.end(), [](const Case& each) { return each.stmt->isDefault; });
    inBlock(frame, [&](ir::Inst* block) {
        inScope(frame, {.stmt = stmt, .breakTarget = block}, [&] {
            for (; first != cases.end() && !frame.out.isClosed(); ++first) {
                const sema::Stmt* leaves =
                    infoOf(frame.context.request.target).has(TargetInfo::warnsOfSlangcFaults) && !frame.isLibrary
                        ? conditionalBreakIn(frame.usage, first->stmt, stmt)
                        : nullptr;
                if (leaves != nullptr) frame.context.diagnostics.report(leaves->range, diag::slangcMisfoldsSwitch);
                lowerCase(frame, *first);
            }
        });
    });
}

/// Without generic arguments, which in the library are many and mean little to a user.
std::string shortName(const sema::Decl* decl) {
    if (decl->kind == sema::DeclKind::Accessor) decl = decl->parent;
    const bool isUnnamed = decl->kind == sema::DeclKind::Constructor || decl->kind == sema::DeclKind::Subscript;
    return isUnnamed ? sema::toString(sema::thisTypeOf(decl->parent)) + "." + decl->name.str() : decl->name.str();
}

void lowerChosen(Frame& frame, const sema::Stmt* stmt, const sema::Stmt* chosen, std::string_view missing) {
    if (chosen == nullptr) {
        frame.context.reportIfReached(frame.out, diag::missingOnTarget, shortName(frame.decl), missing);
        return;
    }
    inBlock(frame, [&](ir::Inst* block) {
        inScope(frame, {.stmt = stmt, .breakTarget = block}, [&] { lowerStatements(frame, chosen->statements); });
    });
}

const sema::Stmt* findCase(const sema::Stmt* stmt, const std::function<bool(std::string_view)>& matches) {
    for (const sema::Stmt* each : stmt->statements) {
        if (std::any_of(each->names.begin(), each->names.end(), [&](Name name) { return matches(name.text()); }))
            return each;
    }
    return nullptr;
}

const sema::Stmt* defaultCase(const sema::Stmt* stmt) {
    const auto found = std::find_if(stmt->statements.begin(), stmt->statements.end(),
                                    [](const sema::Stmt* each) { return each->isDefault; });
    return found != stmt->statements.end() ? *found : nullptr;
}

/// Whether the capability is a version or an extension of the target, such as `sm_6_5` or `SPV_KHR_ray_query`.
bool belongsTo(std::string_view capability, Target target) {
    if (capability.starts_with('_')) capability.remove_prefix(1);
    bool belongs = false;
    forEachWord(infoOf(target).capabilityPrefixes,
                [&](std::string_view prefix) { belongs = belongs || capability.starts_with(prefix); });
    return belongs;
}

/// Users write no cases for the interpreter. It stands in for Vulkan, but can run any case that is plain Slang.
const sema::Stmt* interpretedCase(const sema::Stmt* stmt) {
    const auto named = [&](std::string_view name) {
        return findCase(stmt, [&](std::string_view each) { return each == name; });
    };
    std::vector<const sema::Stmt*> candidates{named("spirv"), defaultCase(stmt), named("glsl"), named("hlsl"),
                                              named("cpp")};
    for (const sema::Stmt* candidate : candidates) {
        Usage usage;
        usage.scan(candidate);
        if (candidate != nullptr && !usage.hasTargetCode()) return candidate;
    }
    return candidates[0];
}

}  // namespace

void lowerSwitch(Frame& frame, const sema::Stmt* stmt) {
    Emitter& out = frame.out;
    const ProbedScope hoisted(frame);
    ir::Inst* selector = lowerProbed(frame, PointKind::Statement, stmt->expr);
    const ScalarKind written = selector->type->scalar;
    if (written == ScalarKind::Bool) selector = out.cast(selector, ScalarKind::Int32);
    std::vector<Case> cases;
    for (const sema::Stmt* each : stmt->statements) {
        cases.push_back({each, {}});
        for (const sema::Term* label : each->labels) {
            const int64_t value = integerOf(frame.context, frame.close(label), "a case's label");
            cases.back().labels.push_back(out.integer(selector->type, value)->value.integer());
        }
    }
    hoistSharedLocals(frame, stmt);
    if (const auto known = ir::constantInteger(selector)) {
        lowerKnownSwitch(frame, stmt, cases, *known);
        return;
    }
    std::vector<Cases> chains;
    for (size_t first = 0, last = 0; last < cases.size(); ++last) {
        if (last + 1 < cases.size() && mayComplete(frame.usage, cases[last].stmt)) continue;
        chains.push_back(Cases(cases).subspan(first, last + 1 - first));
        first = last + 1;
    }
    if (chains.empty()) return;
    frame.at(stmt->expr->range);
    ir::Inst* branch = out.makeSwitch(selector, chains.size());
    annotateControl(frame, branch, stmt);
    for (const Case& each : cases) {
        for (size_t index = 0; index < each.labels.size(); ++index) {
            ir::Inst* value = out.integer(selector->type, each.labels[index]);
            const sema::Term* label =
                asCase(frame.context, frame.close(stmt->expr->type), frame.close(each.stmt->labels[index]));
            ir::nameLabel(frame.module, branch, asWritten(frame.context, label, value));
        }
    }
    for (size_t index = 0; index < chains.size(); ++index) {
        ir::Region* region = branch->regions[index];
        region->labels = frame.module.arena().copy(labelsOf(chains[index]));
        region->isDefault = hasDefault(chains[index]);
        out.inside(region, [&] {
            inScope(frame, {.stmt = stmt, .breakTarget = branch}, [&] { lowerChain(frame, selector, chains[index]); });
        });
    }
    closeIfDeadEnd(frame, branch);
}

void lowerTargetSwitch(Frame& frame, const sema::Stmt* stmt) {
    const Target target = frame.context.request.target;
    const sema::Stmt* chosen = findCase(stmt, [&](std::string_view name) { return name == infoOf(target).caseName; });
    if (chosen == nullptr) chosen = findCase(stmt, [&](std::string_view name) { return belongsTo(name, target); });
    if (chosen == nullptr && infoOf(target).isInterpreted() && !frame.isLibrary) chosen = interpretedCase(stmt);
    // As in CUDA, the host chooses these sizes when it starts the run.
    if (const std::optional<ir::Op> op = statedOperation(frame);
        infoOf(target).isInterpreted() && (op == ir::Op::GroupSize || op == ir::Op::GridSize))
        chosen = findCase(stmt, [](std::string_view name) { return name == infoOf(Target::Cuda).caseName; });
    if (chosen == nullptr) chosen = defaultCase(stmt);
    lowerChosen(frame, stmt, chosen, describeTarget(target));
}

void lowerStageSwitch(Frame& frame, const sema::Stmt* stmt) {
    const Root* entry = frame.context.instances.entryPoint();
    const Stage stage = entry != nullptr ? *entry->stage : Stage::Compute;
    const sema::Stmt* chosen = findCase(stmt, [&](std::string_view name) { return parseStage(name) == stage; });
    lowerChosen(frame, stmt, chosen != nullptr ? chosen : defaultCase(stmt),
                fmt::format("the {} stage", stageName(stage)));
}

}  // namespace slanglens::lower
