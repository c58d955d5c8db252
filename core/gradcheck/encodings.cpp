#include "gradcheck/encodings.h"

#include <algorithm>

#include "autodiff/differentials.h"
#include "base/hash.h"

namespace slanglens::gradcheck {

using namespace ir;

namespace {

/// A smaller factor is part of the derivative.
constexpr double smallestScale = 64;
constexpr int deepest = 48;

/// Follows stored integers back to the floats that they were made from.
class Tracer {
public:
    explicit Tracer(Function* backward) {
        for (const Function* function : reachableFunctions({&backward, 1})) {
            for (Inst* inst : function->body != nullptr ? allInsts(function->body) : std::vector<Inst*>())
                record(inst, function);
        }
    }

    Encodings run() {
        for (const Inst* value : stored_) traceInteger(value, 0);
        return found_;
    }

private:
    void record(Inst* inst, const Function* function) {
        for (size_t i = 0; inst->op == Op::Call && i < inst->operandCount(); ++i)
            sources_[inst->callee->parameters[i]].push_back(inst->operand(i));
        if (inst->op == Op::Return && inst->operandCount() > 0) returned_[function].push_back(inst->operand(0));
        const bool isStore = inst->op == Op::Store || inst->op == Op::ByteStore || inst->op == Op::AtomicStore ||
                             inst->op == Op::AtomicExchange || inst->op == Op::AtomicCompareExchange ||
                             inst->op == Op::AtomicAdd || inst->op == Op::AtomicSubtract;
        if (!isStore) return;
        const Inst* root = rootOf(inst->operand(0));
        if (inst->op == Op::Store && (root->op == Op::Global || autodiff::isLocalRoot(root)))
            sources_[root].push_back(inst->operand(1));
        else if (!inst->operands().back()->type->hasFloats())
            stored_.push_back(inst->operands().back());
    }

    /// The values of which this one is a copy or a part; none when it is computed.
    std::vector<const Inst*> originsOf(const Inst* value) {
        switch (value->op) {
        case Op::Load: return {rootOf(value->operand(0))};
        case Op::Global:
            return value->operandCount() > 0 ? std::vector<const Inst*>{value->operand(0)} : sources_[value];
        case Op::Variable:
        case Op::Parameter: return sources_[value];
        case Op::Call: return returned_[value->callee];
        case Op::Construct: return {value->operands().begin(), value->operands().end()};
        case Op::Splat:
        case Op::Field:
        case Op::Element:
        case Op::Swizzle:
        case Op::WaveReduce:
        case Op::Convert: return {value->operand(0)};
        default: return {};
        }
    }

    void traceInteger(const Inst* value, int depth) {
        if (depth > deepest || !seen_.insert(value).second) return;
        if ((value->op == Op::Convert || value->op == Op::BitCast) && value->operand(0)->type->hasFloats()) {
            found_.hasBits |= value->op == Op::BitCast;
            HashSet<const Inst*> path;
            if (value->op == Op::Convert) found_.hasUnknownScale |= !traceFloat(value->operand(0), 1, path);
            return;
        }
        for (const Inst* origin : originsOf(value)) traceInteger(origin, depth + 1);
        if (value->op != Op::Add && value->op != Op::Subtract && value->op != Op::BitCast) return;
        for (const Inst* operand : value->operands()) traceInteger(operand, depth + 1);
    }

    /// Whether it found a scale. `outer` is the product of those that are applied after this value.
    bool traceFloat(const Inst* value, double outer, HashSet<const Inst*>& seen) {
        if (seen.size() > size_t{4} * deepest || !seen.insert(value).second) return false;
        std::vector<const Inst*> next = originsOf(value);
        bool hasScale = false;
        switch (value->op) {
        case Op::Multiply:
        case Op::Divide:
            for (size_t i = 0; i < 2; ++i) {
                const std::optional<double> constant = constantOf(value->operand(i), 0);
                const double factor =
                    value->op == Op::Divide && i == 1 ? 1 / constant.value_or(1) : constant.value_or(1);
                if (!constant) next.push_back(value->operand(i));
                if (factor < smallestScale) continue;
                outer *= factor;
                for (const double scale : {factor, outer}) {
                    if (std::count(found_.scales.begin(), found_.scales.end(), scale) == 0)
                        found_.scales.push_back(scale);
                }
                hasScale = true;
            }
            break;
        case Op::Negate:
        case Op::Add:
        case Op::Subtract:
        case Op::Min:
        case Op::Max:
        case Op::Clamp:
        case Op::Floor:
        case Op::Ceil:
        case Op::Round:
        case Op::Trunc: next.assign(value->operands().begin(), value->operands().end()); break;
        default: break;
        }
        for (const Inst* origin : next) hasScale |= traceFloat(origin, outer, seen);
        return hasScale;
    }

    std::optional<double> constantOf(const Inst* value, int depth) {
        if (value->op == Op::Constant) return value->value.real();
        const std::vector<const Inst*> origins = depth < deepest ? originsOf(value) : std::vector<const Inst*>();
        const auto isLikeFirst = [&](const Inst* origin) { return origin == origins[0]; };
        if (origins.empty() || !std::all_of(origins.begin(), origins.end(), isLikeFirst)) return {};
        return constantOf(origins[0], depth + 1);
    }

    /// What is stored in each variable, and passed for each parameter.
    HashMap<const Inst*, std::vector<const Inst*>> sources_;
    HashMap<const Function*, std::vector<const Inst*>> returned_;
    /// The integers that go into buffers.
    std::vector<const Inst*> stored_;
    HashSet<const Inst*> seen_;
    Encodings found_;
};

}  // namespace

Encodings findEncodings(Function* backward) { return Tracer(backward).run(); }

}  // namespace slanglens::gradcheck
