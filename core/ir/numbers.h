#pragma once

#include "ir/inst.h"

namespace slanglens::ir {

/// Whether every component is this number.
inline bool isNumber(const Inst* value, double number) {
    if (value->op == Op::Splat) return isNumber(value->operand(0), number);
    return value->op == Op::Zero ? number == 0 : value->op == Op::Constant && value->value.real() == number;
}

}  // namespace slanglens::ir
