// Visiting a checked body.
#pragma once

#include <functional>

#include "sema/tree.h"
#include "server/features/document.h"

namespace slanglens::server {

/// Parents come first. Neither enters the functions that are declared inside.
void forEachStatement(const sema::Stmt* root, const std::function<void(const sema::Stmt&)>& visit);
void forEachExpression(const sema::Stmt* root, const std::function<void(const sema::Expr&)>& visit);
/// The function's body and those of the functions inside it.
std::vector<const sema::Stmt*> bodiesIn(sema::Decl* function);

}  // namespace slanglens::server
