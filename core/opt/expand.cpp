#include "opt/expand.h"

#include <array>
#include <numbers>
#include <numeric>

#include "base/diagnostic.h"

namespace slanglens::opt {

using namespace ir;

namespace {

Inst* dot(Builder& builder, Inst* left, Inst* right) {
    return left->type->is(TypeKind::Scalar) ? builder.multiply(left, right)
                                            : builder.emit(Op::Dot, left->type->element, {left, right});
}

Inst* length(Builder& builder, Inst* value) {
    return builder.emit(Op::Length, builder.module().scalarType(value->type->scalar), {value});
}

Inst* scale(Builder& builder, Inst* value, Inst* factor) {
    return builder.multiply(value, builder.splat(value->type, factor));
}

/// Joins all components with a binary operation.
Inst* reduce(Builder& builder, Op op, Inst* value) {
    if (value->type->is(TypeKind::Scalar)) return value;
    Inst* total = reduce(builder, op, builder.part(value, 0));
    for (size_t index = 1; index < value->type->count; ++index)
        total = builder.binary(op, total, reduce(builder, op, builder.part(value, index)));
    return total;
}

template <typename Make>
Inst* build(Builder& builder, const Type* type, const Make& makePart) {
    if (type->is(TypeKind::Scalar)) return makePart(0);
    std::vector<Inst*> parts;
    for (size_t index = 0; index < type->count; ++index) parts.push_back(makePart(index));
    return builder.construct(type, parts);
}

Inst* vectorTimesMatrix(Builder& builder, Inst* vector, Inst* matrix) {
    Inst* sum = nullptr;
    for (size_t row = 0; row < matrix->type->count; ++row) {
        Inst* term = scale(builder, builder.part(matrix, row), builder.part(vector, row));
        sum = sum != nullptr ? builder.add(sum, term) : term;
    }
    return sum;
}

Inst* matrixProduct(Builder& builder, const Type* type, Inst* left, Inst* right) {
    if (!left->type->is(TypeKind::Matrix)) return vectorTimesMatrix(builder, left, right);
    return build(builder, type, [&](size_t row) {
        Inst* vector = builder.part(left, row);
        return right->type->is(TypeKind::Matrix) ? vectorTimesMatrix(builder, vector, right)
                                                 : dot(builder, vector, right);
    });
}

/// Of the last rows of the matrix, and these columns.
Inst* determinant(Builder& builder, Inst* matrix, const std::vector<size_t>& columns) {
    Inst* row = builder.part(matrix, matrix->type->count - columns.size());
    if (columns.size() == 1) return builder.part(row, columns[0]);
    Inst* sum = nullptr;
    for (size_t at = 0; at < columns.size(); ++at) {
        std::vector<size_t> others = columns;
        std::erase(others, columns[at]);
        Inst* minor = determinant(builder, matrix, others);
        Inst* term = builder.multiply(builder.part(row, columns[at]), minor);
        sum = sum == nullptr ? term : builder.binary(at % 2 == 0 ? Op::Add : Op::Subtract, sum, term);
    }
    return sum;
}

Inst* cross(Builder& builder, Inst* a, Inst* b) {
    const auto turned = [&](Inst* value, uint32_t by) {
        return builder.swizzle(value, std::array{by % 3, (by + 1) % 3, (by + 2) % 3});
    };
    const auto term = [&](uint32_t first) {
        Inst* left = turned(a, first);
        return builder.multiply(left, turned(b, 3 - first));
    };
    Inst* positive = term(1);
    return builder.subtract(positive, term(2));
}

Inst* smoothStep(Builder& builder, Inst* low, Inst* high, Inst* x) {
    Module& module = builder.module();
    Inst* width = builder.subtract(high, low);
    Inst* t = builder.unary(Op::Saturate, builder.divide(builder.subtract(x, low), width));
    Inst* slope = builder.subtract(module.number(x->type, 3), builder.multiply(module.number(x->type, 2), t));
    return builder.multiply(builder.multiply(t, t), slope);
}

Inst* refract(Builder& builder, Inst* incident, Inst* normal, Inst* ratio) {
    Module& module = builder.module();
    Inst* one = module.number(ratio->type, 1);
    Inst* cosine = dot(builder, normal, incident);
    Inst* sineSquared = builder.subtract(one, builder.multiply(cosine, cosine));
    Inst* k = builder.subtract(one, builder.multiply(builder.multiply(ratio, ratio), sineSquared));
    Inst* reflects = builder.binary(Op::Less, k, module.zero(k->type));
    Inst* root = builder.unary(Op::Sqrt, builder.select(reflects, one, k));
    Inst* along = scale(builder, normal, builder.add(builder.multiply(ratio, cosine), root));
    return builder.select(reflects, module.zero(incident->type),
                          builder.subtract(scale(builder, incident, ratio), along));
}

}  // namespace

Inst* expandComposite(Builder& builder, Inst* inst) {
    const Type* type = inst->type;
    const Insts operands = inst->operands();
    Inst* x = operands[0];
    const auto number = [&](double value) { return builder.module().number(x->type, value); };
    switch (inst->op) {
    case Op::Rsqrt: return builder.divide(number(1), builder.unary(Op::Sqrt, x));
    case Op::Log10: return builder.multiply(builder.unary(Op::Log, x), number(std::numbers::log10e));
    case Op::Frac: return builder.subtract(x, builder.unary(Op::Floor, x));
    case Op::Saturate: return builder.emit(Op::Clamp, type, {x, number(0), number(1)});
    case Op::Clamp: return builder.binary(Op::Min, builder.binary(Op::Max, x, operands[1]), operands[2]);
    case Op::Lerp: {
        // This form is exact at both ends.
        Inst* fromFirst = builder.multiply(x, builder.subtract(number(1), operands[2]));
        return builder.add(fromFirst, builder.multiply(operands[1], operands[2]));
    }
    case Op::Step: return builder.select(builder.binary(Op::Less, operands[1], x), number(0), number(1));
    case Op::SmoothStep: return smoothStep(builder, x, operands[1], operands[2]);
    case Op::Fma: return builder.add(builder.multiply(x, operands[1]), operands[2]);
    case Op::Dot: return reduce(builder, Op::Add, builder.multiply(x, operands[1]));
    case Op::Cross: return cross(builder, x, operands[1]);
    case Op::Length: return x->type == type ? builder.unary(Op::Abs, x) : builder.unary(Op::Sqrt, dot(builder, x, x));
    case Op::Distance: return length(builder, builder.subtract(x, operands[1]));
    case Op::Normalize: return builder.divide(x, builder.splat(type, length(builder, x)));
    case Op::Reflect: {
        Inst* cosine = dot(builder, operands[1], x);
        return builder.subtract(x, scale(builder, operands[1], builder.add(cosine, cosine)));
    }
    case Op::Refract: return refract(builder, x, operands[1], operands[2]);
    case Op::MatrixMultiply: return matrixProduct(builder, type, x, operands[1]);
    case Op::Transpose:
        return build(builder, type, [&](size_t column) {
            return build(builder, type->element,
                         [&](size_t row) { return builder.part(builder.part(x, row), column); });
        });
    case Op::Determinant: {
        std::vector<size_t> columns(x->type->count);
        std::iota(columns.begin(), columns.end(), size_t{0});
        return determinant(builder, x, columns);
    }
    case Op::Any: return reduce(builder, Op::Or, x);
    case Op::All: return reduce(builder, Op::And, x);
    default: throw InternalError(fmt::format("{} has no expansion", opName(inst->op)), inst->range);
    }
}

Inst* expandByParts(Builder& builder, Inst* inst) {
    return build(builder, inst->type, [&](size_t index) {
        std::vector<Inst*> parts;
        for (Inst* operand : inst->operands()) parts.push_back(builder.part(operand, index));
        return builder.emit(inst->op, inst->type->element, parts, inst->immediate);
    });
}

void expandComposites(Module& module, Function* function, const std::function<bool(const Inst*)>& wanted) {
    for (Inst* inst : allInsts(function->body)) {
        Inst* const before = inst->previous;
        Inst* const after = inst->next;
        const Region* region = inst->parent;
        while (inst != after) {
            if (!isComposite(inst->op) || !wanted(inst)) {
                inst = inst->next;
                continue;
            }
            Builder builder(module, inst);
            Inst* value = expandComposite(builder, inst);
            if (value->parent != nullptr && value->name.empty()) value->name = inst->name;
            inst->replaceWith(value);
            inst = before != nullptr ? before->next : region->first;
        }
    }
}

}  // namespace slanglens::opt
