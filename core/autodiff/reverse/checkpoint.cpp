// What cannot be computed again flows to what the backward sweep reads. The kept values are a minimum cut of that
// graph, where a value costs its size times the trips of the loops around it.
#include "autodiff/reverse/checkpoint.h"

#include <algorithm>
#include <functional>

#include "autodiff/differentials.h"
#include "autodiff/reverse/min_cut.h"
#include "autodiff/reverse/outline.h"

namespace slanglens::autodiff {

using namespace ir;

namespace {

/// The cost of what is kept only when there is no other way.
constexpr uint64_t lastResort = uint64_t{1} << 40;
constexpr uint32_t bitsInWord = 32;
/// Each level of a chain of calls runs all below it again, which is quadratic in the depth.
constexpr uint32_t deepestRecomputed = 16;
/// In a tree of calls, the kept results would multiply with each level.
constexpr double mostCallsKept = 4096;

/// The same steps as `address` takes from its root, on a value.
Inst* project(Builder& builder, Inst* address, const Inst* root, Inst* whole) {
    if (address == root) return whole;
    Inst* outer = project(builder, address->operand(0), root, whole);
    return address->op == Op::FieldAddress ? builder.field(outer, address->immediate)
                                           : builder.element(outer, address->operand(1));
}

class Chooser {
public:
    explicit Chooser(Reversal& reversal)
        : reversal_(reversal),
          module_(reversal.generator.module),
          callees_(reversal.generator.callees),
          outline_(reversal.primal, callees_) {}

    Checkpoints run(const std::vector<Inst*>& reads) {
        const std::vector<Inst*> candidates = inOrder(reads, [&](Inst* value) { return canRecompute(value); });
        MinCut graph;
        HashMap<Inst*, size_t> nodes;
        for (Inst* value : candidates) {
            const bool isSource = !canRecompute(value);
            const size_t node = graph.addNode(costOf(value), isSource);
            nodes[value] = node;
            for (Inst* input : isSource ? std::vector<Inst*>() : result_.inputsOf(value)) {
                if (!isFree(input)) graph.addEdge(nodes.at(input), node);
            }
        }
        for (Inst* value : reads) {
            if (!isFree(value)) graph.makeSink(nodes.at(value));
        }
        const std::vector<bool> cut = graph.solve();
        for (size_t i = 0; i < candidates.size(); ++i) {
            if (cut[i] && !packAsBit(candidates[i])) result_.kept.insert(candidates[i]);
        }
        result_.needed = inOrder(reads, [&](Inst* value) { return !result_.kept.contains(value); });
        return std::move(result_);
    }

private:
    /// A constant, a global, a parameter, which the caller passes again, or a trip's number.
    bool isFree(Inst* value) const { return value->parent == nullptr || reversal_.tripIndices.contains(value); }

    /// The values and, for those that `goesOn` picks, their inputs before them.
    std::vector<Inst*> inOrder(const std::vector<Inst*>& values, const std::function<bool(Inst*)>& goesOn) {
        std::vector<Inst*> order;
        HashSet<Inst*> seen;
        std::vector<std::pair<Inst*, bool>> stack;
        for (size_t i = values.size(); i-- > 0;) stack.emplace_back(values[i], false);
        while (!stack.empty()) {
            const auto [value, isFinished] = stack.back();
            stack.pop_back();
            if (isFinished) order.push_back(value);
            if (isFinished || isFree(value) || !seen.insert(value).second) continue;
            stack.emplace_back(value, true);
            if (!goesOn(value)) continue;
            for (Inst* input : result_.inputsOf(value)) stack.emplace_back(input, false);
        }
        return order;
    }

    uint64_t costOf(const Inst* value) const {
        const Type* type = valueTypeOf(value);
        if (holdsOpaque(type) || (type->is(TypeKind::Pointer) && type->space != AddressSpace::Device))
            return 2 * lastResort;
        if (type->is(TypeKind::String)) return 2 * lastResort;
        if (value->op == Op::Call && prefersRecompute(value->callee)) return lastResort;
        uint64_t cost = std::max<uint64_t>(byteSize(type), 1);
        for (const Inst* loop : loopsAround(value)) {
            const uint32_t capacity = reversal_.loops.at(loop).capacity;
            if (capacity == 0 || cost > lastResort / capacity) return lastResort;
            cost *= capacity;
        }
        return cost;
    }

    bool canRecompute(Inst* value) {
        if (value->op == Op::Load && isLocalRoot(rootOf(value->operand(0)))) return findEquivalent(value);
        if (!callees_.isRepeatable(value)) return false;
        const Insts operands = value->operands();
        if (std::any_of(operands.begin(), operands.end(), [](Inst* operand) { return isLocalRoot(rootOf(operand)); })) {
            return false;
        }
        if (value->op == Op::Call && (prefersRecompute(value->callee) || holdsOpaque(value->type))) return true;
        const bool isCostly = value->op == Op::Call || value->op == Op::Sqrt || isTranscendental(value->op);
        if (isCostly && prefersCheckpoint(reversal_.primal)) return false;
        if (value->op != Op::Call) return true;
        const CalleeFacts facts = callees_.of(value->callee);
        const bool isDeepChain = facts.callDepth >= deepestRecomputed && facts.callCount <= mostCallsKept;
        return !prefersCheckpoint(value->callee) && !facts.hasLoop && !isDeepChain;
    }

    /// A load from a local is also a part of the value that was stored there, or of a copy made before a loop that
    /// does not change it. So a loop that only reads an array can keep the array once, and no element.
    bool findEquivalent(Inst* load) {
        if (result_.equivalents.contains(load)) return true;
        Inst* address = load->operand(0);
        Inst* source = rootOf(address);
        if (!outline_.knows(load) || !outline_.isTracked(source)) return false;
        Inst* whole = outline_.valueAt(source, load);
        if (whole == nullptr) {
            const std::vector<Inst*> loops = loopsAround(load);
            const auto loop = std::find_if(loops.begin(), loops.end(), [&](const Inst* candidate) {
                return !isInside(source, candidate) && outline_.writesInside(source, candidate).empty();
            });
            if (loop == loops.end()) return false;
            source = fixedPrefix(address);
            whole = copyBefore(*loop, source);
        }
        Builder builder(module_, load);
        result_.equivalents[load] = project(builder, address, source, whole);
        return true;
    }

    /// The longest start of the address that names only fields.
    static Inst* fixedPrefix(Inst* address) {
        Inst* prefix = address;
        for (; isAddressStep(address); address = address->operand(0)) {
            if (address->op == Op::ElementAddress) prefix = address->operand(0);
        }
        return prefix;
    }

    static bool isSamePlace(const Inst* left, const Inst* right) {
        if (left->op != Op::FieldAddress || right->op != Op::FieldAddress) return left == right;
        return left->immediate == right->immediate && isSamePlace(left->operand(0), right->operand(0));
    }

    static Inst* copyAddress(Builder& builder, Inst* address) {
        if (!isAddressStep(address)) return address;
        return builder.fieldAddress(copyAddress(builder, address->operand(0)), address->immediate);
    }

    Inst* copyBefore(Inst* loop, Inst* address) {
        Inst* root = rootOf(address);
        for (const auto& [earlier, copy] : copies_[root]) {
            if (!isSamePlace(copy->operand(0), address)) continue;
            if (earlier == loop) return copy;
            if (outline_.isBefore(earlier, loop) && isInScopeOf(loop, earlier) &&
                outline_.isUnchanged(root, earlier, loop)) {
                return copy;
            }
        }
        Builder builder(module_, loop);
        Inst* copy = builder.load(copyAddress(builder, address));
        copies_[root].emplace_back(loop, copy);
        return copy;
    }

    /// Keeps a short loop's condition as one bit a trip, in a word that is stored when the loop ends.
    bool packAsBit(Inst* value) {
        const std::vector<Inst*> loops = loopsAround(value);
        if (value->type != module_.boolType() || loops.empty() || outline_.mayExit(loops.back())) return false;
        Inst* loop = loops.back();
        const Trips& trips = reversal_.loops.at(loop);
        if (trips.capacity == 0 || trips.capacity > bitsInWord) return false;

        Builder builder(module_, loop);
        builder.range = value->range;
        const Name name = sourceName(value).empty() ? Name("taken") : sourceName(value);
        Inst* bits = builder.variableWith(module_.uintConstant(0), name);
        builder.moveTo(loop->parent, loop->next);
        Inst* word = builder.load(bits);
        result_.kept.insert(word);

        builder.moveTo(value->parent, afterDefinition(value, trips));
        Inst* bit =
            builder.binary(Op::ShiftLeft, module_.uintConstant(1), builder.convert(trips.index, ScalarKind::UInt32));
        Inst* chosen = builder.select(value, bit, module_.uintConstant(0));
        builder.store(bits, builder.binary(Op::BitOr, builder.load(bits), chosen));
        // This reads `word` too early for the primal sweep, which never uses it.
        result_.equivalents[value] =
            builder.binary(Op::NotEqual, builder.binary(Op::BitAnd, word, bit), module_.uintConstant(0));
        return true;
    }

    Reversal& reversal_;
    Module& module_;
    Callees& callees_;
    Outline outline_;
    Checkpoints result_;
    /// For each local, the loops before which it is copied, with the copies.
    HashMap<Inst*, std::vector<std::pair<Inst*, Inst*>>> copies_;
};

}  // namespace

std::vector<Inst*> Checkpoints::inputsOf(Inst* value) const {
    if (const auto equivalent = equivalents.find(value); equivalent != equivalents.end()) return {equivalent->second};
    return {value->operands().begin(), value->operands().end()};
}

Checkpoints chooseCheckpoints(Reversal& reversal, const std::vector<Inst*>& reads) {
    return Chooser(reversal).run(reads);
}

}  // namespace slanglens::autodiff
