// Small questions about the checked tree that several flow checks ask.
#pragma once

#include <functional>
#include <vector>

#include "sema/header.h"
#include "sema/tree.h"

namespace slanglens::sema::flow {

/// Parents first. Neither enters a nested function.
void forEachStmt(const Stmt* root, const std::function<void(const Stmt&)>& visit);
void forEachExpr(const Stmt* root, const std::function<void(const Expr&)>& visit);
void forEachExpr(const Expr* root, const std::function<void(const Expr&)>& visit);

/// What a Call calls, without `fwd_diff` and `bwd_diff`, or the property or subscript of a Storage.
Decl* calleeOf(const Expr& call);
/// The accessor of a Storage that a read or a write uses, with the storage's arguments. Null when there is none.
DeclRef accessorFor(const Expr& storage, bool isWrite);
/// One for each operand of a Call, `self` first.
std::vector<SignatureParameter> operandsOf(const Term* callable);
/// Whether the expression assigns to that operand, or passes it as an output.
bool writesOperand(const Expr& expr, size_t index);
/// An accessor also has those of its property.
bool hasAttribute(const Decl* function, AttributeKind kind);
/// As a message names it: a constructor by its type, an accessor by its property.
std::string displayName(const Decl* function);

const Expr* withoutConversions(const Expr* expr);
/// The place that `place` is a part of, or null when it is a whole variable or is behind a pointer or a handle.
const Expr* enclosingPlace(const Expr& place);

}  // namespace slanglens::sema::flow
