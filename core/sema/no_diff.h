// What `no_diff` before a call does. Mostly it only says that losing the derivative is intended, and a callee that has
// one still passes it on. But where slangc's callee has none and ours has, it must stop the derivative here too.
#pragma once

#include "sema/tree.h"

namespace slanglens::sema {

bool isLambda(Type type);
bool callsLambda(const Expr& call);
/// Whether the library marks the function `[__extraDerivative]`, and no rule of the user's takes that one's place.
bool hasOnlyExtraDerivative(const Term* function, Decl* site);
/// The written rule that `fwd_diff(f)` stands for, if that is not differentiable itself. Otherwise null.
DeclRef plainRuleBehind(const Term* callable, Decl* site);

/// Whether it is a call of one of those three, whose result `no_diff` therefore detaches.
bool onlyWeDifferentiate(const Expr& call, Decl* site);

}  // namespace slanglens::sema
