// Missing returns and unreachable code.
#include "base/diagnostics/flow.h"
#include "sema/flow/checks.h"
#include "sema/flow/walk.h"
#include "sema/types.h"

namespace slanglens::sema::flow {
namespace {

bool isJump(const Stmt& stmt) {
    return stmt.kind == StmtKind::Return || stmt.kind == StmtKind::Break || stmt.kind == StmtKind::Continue ||
           stmt.kind == StmtKind::Throw;
}

bool writesResultInPlace(const ValueGraph& graph) {
    for (const Node& node : graph.nodes) {
        if (node.kind == NodeKind::Write && node.expr != nullptr && node.variable == nullptr) {
            const Expr* root = node.expr;
            while (const Expr* outer = enclosingPlace(*root)) root = outer;
            if (root->syntax != nullptr && root->syntax->name == "__return_val") return true;
        }
    }
    return false;
}

}  // namespace

void checkReturns(const ValueGraph& graph, Diagnostics& diagnostics) {
    const Type result = withoutNoDiff(graph.signature.result);
    if (!graph.reachesEnd || graph.function->kind == DeclKind::Constructor || is(result, BuiltinType::Void) ||
        result->hasError)
        return;
    if (writesResultInPlace(graph)) return;
    diagnostics.report(graph.function->range, diag::missingReturn, displayName(graph.function))
        .note(graph.exits.back().range, "its end");
}

void checkUnreachable(const Body& body, Diagnostics& diagnostics) {
    forEachStmt(body.root, [&](const Stmt& stmt) {
        if (stmt.kind != StmtKind::Block && stmt.kind != StmtKind::Case) return;
        for (size_t index = 1; index < stmt.statements.size(); ++index) {
            const Stmt& next = *stmt.statements[index];
            // A `break` after a `return` is a habit, and harmless.
            if (!isJump(*stmt.statements[index - 1]) || next.kind == StmtKind::Break) continue;
            diagnostics.report(next.range.to(stmt.statements.back()->range), diag::unreachableCode);
            return;
        }
    });
}

}  // namespace slanglens::sema::flow
