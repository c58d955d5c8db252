#include "autodiff/jacobian/work.h"

#include <algorithm>

#include "autodiff/differentials.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

constexpr double quotient = 4;
constexpr double transcendental = 12;
constexpr double memoryAccess = 10;
constexpr double tripsWithNoBound = 8;

double scalarsIn(const Type* type) {
    return type->is(TypeKind::Scalar) ? 1 : static_cast<double>(byteSize(type)) / sizeof(float);
}

/// A local lives in registers, unless it is indexed by a variable.
double accessOf(const Inst* address) {
    const double whole = memoryAccess * scalarsIn(address->type->element);
    for (; isAddressStep(address); address = address->operand(0)) {
        if (address->op == Op::ElementAddress && !isConstant(address->operand(1))) return whole;
    }
    return isLocalRoot(address) || address->op == Op::Global ? 0 : whole;
}

}  // namespace

double likelyTrips(const Inst* loop) {
    return loop->immediate > 0 ? static_cast<double>(loop->immediate) : tripsWithNoBound;
}

double Work::of(const Function* function) {
    if (const auto known = known_.find(function); known != known_.end()) return known->second;
    known_[function] = 0;
    const double work = function->body != nullptr ? of(function->body) : 0;
    return known_[function] = work;
}

double Work::of(const Region* region) {
    double work = 0;
    for (const Inst* inst : *region) work += of(inst);
    return work;
}

double Work::of(const Inst* inst) {
    // Threads run side by side, so each side of a branch counts.
    double inside = 0;
    for (const Region* region : inst->regions) inside += of(region);
    const double size = scalarsIn(inst->type);
    switch (inst->op) {
    case Op::Loop: return inside * likelyTrips(inst);
    case Op::Call: return of(inst->callee);
    case Op::Load:
    case Op::Store: return accessOf(inst->operand(0));
    case Op::ByteLoad:
    case Op::TextureLoad:
    case Op::TextureGather:
    case Op::TextureSample: return memoryAccess * size;
    case Op::Construct:
    case Op::Splat:
    case Op::Field:
    case Op::Element:
    case Op::Swizzle:
    case Op::Transpose:
    case Op::Negate:
    case Op::Detach: return 0;
    case Op::Divide:
    case Op::Remainder:
    case Op::Sqrt:
    case Op::Rsqrt: return quotient * size;
    case Op::Exp:
    case Op::Exp2:
    case Op::Log:
    case Op::Log2:
    case Op::Log10:
    case Op::Sin:
    case Op::Cos:
    case Op::Tan:
    case Op::Tanh:
    case Op::Atan:
    case Op::Atan2: return transcendental * size;
    case Op::Pow: return 2 * transcendental * size;
    case Op::Lerp:
    case Op::Cross: return 3 * size;
    case Op::Dot: return 2 * scalarsIn(inst->operand(0)->type);
    case Op::Length:
    case Op::Normalize: return 2 * (quotient + scalarsIn(inst->operand(0)->type));
    case Op::MatrixMultiply: return 2 * size * inst->operand(1)->type->count;
    default: return effectOf(inst->op) == Effect::Pure && inst->type->isNumeric() ? size : inside;
    }
}

}  // namespace slanglens::autodiff
