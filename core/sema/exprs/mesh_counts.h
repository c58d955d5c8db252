// For slangc, mesh outputs whose counts have different types are different types.
#pragma once

#include "sema/exprs/context.h"
#include "sema/header.h"

namespace slanglens::sema::exprs {

/// Of an argument and the parameter that it is passed for, if both are outputs of a mesh shader.
void checkCountType(Context& context, const Expr* output, const SignatureParameter& parameter);

}  // namespace slanglens::sema::exprs
