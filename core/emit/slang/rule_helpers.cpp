#include "emit/slang/rule_helpers.h"

#include <algorithm>
#include <functional>

#include "emit/slang/dialect.h"
#include "emit/slang/gradient_flow.h"
#include "ir/builder.h"
#include "ir/numbers.h"
#include "opt/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

struct Kind {
    std::string_view name;
    std::string_view explanation;
    std::vector<std::string_view> parameters;
};

const Kind chain{"chain",
                 "The chain rule. A gradient of zero stays zero, even where the slope is not finite.",
                 {"gradient", "slope"}};
const Kind guarded{"guarded",
                   "The product of a gradient of zero is zero, even where a factor is not finite.",
                   {"gradient", "product"}};
const Kind whereLess{"whereLess", "The gradient of min(a, b) for a. A tie shares it.", {"a", "b", "gradient"}};
const Kind whereGreater{"whereGreater", "The gradient of max(a, b) for a. A tie shares it.", {"a", "b", "gradient"}};

/// Whether it found any.
bool dropDeadTerms(Module& module, const Function* function) {
    bool found = false;
    for (Inst* inst : allInsts(function->body)) {
        if (inst->op == Op::Subtract && inst->type->hasFloats() && isNumber(inst->operand(0), 0)) {
            inst->replaceWith(Builder(module, inst).unary(Op::Negate, inst->operand(1)));
            found = true;
        }
        const bool isProduct =
            inst->op == Op::Multiply || inst->op == Op::MatrixMultiply || inst->op == Op::Dot || inst->op == Op::Cross;
        if ((!isProduct && inst->op != Op::Divide) || !inst->type->hasFloats()) continue;
        if (!isNumber(inst->operand(0), 0) && !(isProduct && isNumber(inst->operand(1), 0))) continue;
        inst->replaceWith(module.zero(inst->type));
        found = true;
    }
    return found;
}

/// What a gradient is multiplied by.
struct Slope {
    std::vector<Inst*> factors;
    std::vector<Inst*> divisors;
    bool isNegated = false;

    bool read(const Inst* product, const Inst* gradient, int depth = 0) {
        if (product == gradient || (product->op == Op::Splat && product->operand(0) == gradient)) return true;
        if (depth == 4 || (product->op != Op::Negate && product->op != Op::Multiply && product->op != Op::Divide))
            return false;
        for (size_t side = 0; side < (product->op == Op::Multiply ? 2 : 1); ++side) {
            if (!read(product->operand(side), gradient, depth + 1)) continue;
            if (product->op == Op::Negate)
                isNegated = !isNegated;
            else
                (product->op == Op::Divide ? divisors : factors).push_back(product->operand(1 - side));
            return true;
        }
        return false;
    }

    /// A scalar, if it is the same for all components.
    Inst* build(Builder& builder, const Type* type) const {
        const auto isSpread = [](const Inst* value) { return value->op == Op::Splat; };
        const bool isScalar = std::ranges::all_of(factors, isSpread) && std::ranges::all_of(divisors, isSpread);
        const auto operand = [&](Inst* value) { return isScalar ? value->operand(0) : value; };
        Inst* slope = builder.module().number(isScalar ? builder.module().scalarType(type->scalar) : type, 1);
        for (Inst* factor : factors) slope = builder.multiply(slope, operand(factor));
        for (Inst* divisor : divisors) slope = builder.divide(slope, operand(divisor));
        return slope;
    }
};

class Outliner {
public:
    explicit Outliner(Module& module) : module_(module) {}

    std::vector<RuleHelper> helpers;

    void rewrite(const Function* function) {
        const HashSet<const Inst*> gradients = gradientsIn(function);
        for (Inst* inst : allInsts(function->body)) {
            if (inst->op != Op::Select || !inst->type->isNumeric() || !gradients.contains(inst)) continue;
            Builder builder(module_, inst);
            Inst* call =
                isNumber(inst->operand(1), 0) ? guardCall(builder, inst, gradients) : choiceCall(builder, inst);
            if (call == nullptr) continue;
            call->name = inst->name;
            inst->replaceWith(call);
            replacements_.insert(call);
        }
    }

private:
    using Body = std::function<Inst*(Builder&, const std::vector<Inst*>& parameters)>;

    Inst* call(Builder& builder, const Kind& kind, const Type* result, const std::vector<Inst*>& arguments,
               const Body& body) {
        for (const RuleHelper& helper : helpers) {
            if (helper.name == kind.name &&
                std::ranges::equal(helper.function->parameters, arguments, {}, &Inst::type, &Inst::type))
                return builder.call(helper.function, arguments);
        }
        Function* function = module_.addFunction(Name(kind.name), result);
        function->isBuiltin = true;
        for (size_t index = 0; index < arguments.size(); ++index)
            module_.addParameter(function, Name(kind.parameters[index]), arguments[index]->type);
        Builder inside(module_, function->body);
        inside.makeReturn(body(inside, function->parameters));
        helpers.push_back({function, kind.name, kind.explanation});
        return builder.call(function, arguments);
    }

    /// For `gradient == 0 ? 0 : product`.
    Inst* guardCall(Builder& builder, const Inst* choice, const HashSet<const Inst*>& gradients) {
        const bool isWhole = choice->operand(0)->op == Op::All;
        const Inst* test = isWhole ? choice->operand(0)->operand(0) : choice->operand(0);
        if (test->op != Op::Equal || !isNumber(test->operand(1), 0)) return nullptr;
        Inst* gradient = test->operand(0);
        if (!gradients.contains(gradient) && !replacements_.contains(gradient)) return nullptr;
        const auto guard = [&](Builder& inside, Inst* tested, Inst* product) {
            Inst* isZero = inside.binary(Op::Equal, tested, module_.zero(tested->type));
            if (isWhole) isZero = inside.emit(Op::All, module_.boolType(), {isZero});
            return inside.select(isZero, module_.zero(product->type), product);
        };
        if (isWhole) {
            return call(
                builder, guarded, choice->type, {gradient, choice->operand(2)},
                [&](Builder& inside, const std::vector<Inst*>& given) { return guard(inside, given[0], given[1]); });
        }
        Slope slope;
        if (!slope.read(choice->operand(2), gradient)) return nullptr;
        const Type* type = choice->type;
        Inst* product = call(builder, chain, type, {gradient, slope.build(builder, type)},
                             [&](Builder& inside, const std::vector<Inst*>& given) {
                                 Inst* spread = inside.splat(type, given[0]);
                                 return guard(inside, given[0], inside.multiply(spread, inside.splat(type, given[1])));
                             });
        return slope.isNegated ? builder.unary(Op::Negate, product) : product;
    }

    /// For `a < b ? gradient : (a == b ? gradient * 0.5 : 0)`, and the same with `>`.
    Inst* choiceCall(Builder& builder, const Inst* choice) {
        const Inst* wins = choice->operand(0);
        Inst* gradient = choice->operand(1);
        const Inst* tie = choice->operand(2);
        if ((wins->op != Op::Less && wins->op != Op::Greater) || tie->op != Op::Select) return nullptr;
        const Inst* half = tie->operand(1);
        if (tie->operand(0)->op != Op::Equal ||
            !std::ranges::is_permutation(wins->operands(), tie->operand(0)->operands()) || half->op != Op::Multiply ||
            half->operand(0) != gradient || !isNumber(half->operand(1), 0.5) || !isNumber(tie->operand(2), 0))
            return nullptr;
        return call(builder, wins->op == Op::Less ? whereLess : whereGreater, choice->type,
                    {wins->operand(0), wins->operand(1), gradient},
                    [&](Builder& inside, const std::vector<Inst*>& given) {
                        Inst* isTie = inside.binary(Op::Equal, given[0], given[1]);
                        Inst* share = inside.multiply(given[2], half->operand(1));
                        Inst* other = inside.select(isTie, share, module_.zero(choice->type));
                        return inside.select(inside.binary(wins->op, given[0], given[1]), given[2], other);
                    });
    }

    Module& module_;
    HashSet<const Inst*> replacements_;
};

}  // namespace

std::vector<RuleHelper> outlineSpecialCases(Module& module) {
    Outliner outliner(module);
    opt::Effects effects;
    for (Function* function : reachableFunctions(module.roots)) {
        if (function->body == nullptr || isCalledByName(function) || !runsBackward(function)) continue;
        while (dropDeadTerms(module, function)) opt::simplify(module, function, effects);
        outliner.rewrite(function);
    }
    return std::move(outliner.helpers);
}

}  // namespace slanglens::emit
