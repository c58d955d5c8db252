#include "server/features/support/walk.h"

#include "sema/body.h"

namespace slanglens::server {

void forEachStatement(const sema::Stmt* root, const std::function<void(const sema::Stmt&)>& visit) {
    if (root == nullptr) return;
    visit(*root);
    forEachStatement(root->body, visit);
    forEachStatement(root->other, visit);
    for (const sema::Stmt* child : root->statements) forEachStatement(child, visit);
}

void forEachExpression(const sema::Stmt* root, const std::function<void(const sema::Expr&)>& visit) {
    forEachStatement(root, [&](const sema::Stmt& statement) {
        std::vector<const sema::Expr*> pending{statement.step, statement.expr};
        while (!pending.empty()) {
            const sema::Expr* expr = pending.back();
            pending.pop_back();
            if (expr == nullptr) continue;
            visit(*expr);
            pending.insert(pending.end(), expr->operands.rbegin(), expr->operands.rend());
        }
    });
}

std::vector<const sema::Stmt*> bodiesIn(sema::Decl* function) {
    const sema::Body* body = sema::bodyOf(function);
    if (body == nullptr) return {};
    std::vector<const sema::Stmt*> roots{body->root};
    for (const sema::Decl* nested : body->nested) {
        if (nested->body != nullptr) roots.push_back(nested->body->root);
    }
    return roots;
}

}  // namespace slanglens::server
