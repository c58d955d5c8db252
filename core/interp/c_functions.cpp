#include "interp/c_functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace slanglens::interp {

namespace {

struct Entry {
    std::string_view name;
    size_t operands;
    CFunction function;
};

#define UNARY(name)                                             \
    Entry {                                                     \
        #name, 1, [](double x, double) { return std::name(x); } \
    }
#define BINARY(name)                                                 \
    Entry {                                                          \
        #name, 2, [](double x, double y) { return std::name(x, y); } \
    }
constexpr std::array entries{
    UNARY(exp),       UNARY(exp2),
    UNARY(expm1),     UNARY(log),
    UNARY(log2),      UNARY(log10),
    UNARY(log1p),     UNARY(sqrt),
    UNARY(cbrt),      UNARY(erf),
    UNARY(erfc),      UNARY(lgamma),
    UNARY(tgamma),    UNARY(fabs),
    UNARY(sin),       UNARY(cos),
    UNARY(tan),       UNARY(asin),
    UNARY(acos),      UNARY(atan),
    UNARY(sinh),      UNARY(cosh),
    UNARY(tanh),      UNARY(asinh),
    UNARY(acosh),     UNARY(atanh),
    BINARY(pow),      BINARY(atan2),
    BINARY(hypot),    BINARY(fmin),
    BINARY(fmax),     BINARY(fmod),
    BINARY(copysign), Entry{"rsqrt", 1, [](double x, double) { return 1 / std::sqrt(x); }},
};
#undef UNARY
#undef BINARY

}  // namespace

CFunction cFunctionOf(const ir::Inst* inst) {
    const auto isFloatScalar = [](const ir::Inst* each) {
        return each->type->is(ir::TypeKind::Scalar) && each->type->hasFloats();
    };
    if (inst->op != ir::Op::TargetCode || !isFloatScalar(inst) || !std::ranges::all_of(inst->operands(), isFloatScalar))
        return nullptr;
    std::string text = inst->name.str();
    std::erase_if(text, [](char each) { return each == ' ' || each == '(' || each == ')'; });
    std::string_view name = text;
    // A bare name takes the operands in order.
    const std::string_view operands = inst->operandCount() == 1 ? "$0" : "$0,$1";
    if (name.ends_with(operands)) name.remove_suffix(operands.size());
    // CUDA's quicker forms start with two underscores.
    for (const std::string_view prefix : {"std::", "::", "__"}) {
        if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    const auto found = std::ranges::find_if(entries, [&](const Entry& entry) {
        const bool isNamed =
            name == entry.name || (name.ends_with('f') && name.substr(0, name.size() - 1) == entry.name);
        return isNamed && entry.operands == inst->operandCount();
    });
    return found != entries.end() ? found->function : nullptr;
}

}  // namespace slanglens::interp
