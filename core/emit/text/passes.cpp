#include "emit/text/passes.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/letters.h"
#include "legalize/emulation.h"
#include "opt/expand.h"
#include "opt/passes.h"
#include "opt/steps.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr uint32_t longestListedArray = 16;

Function* outline(Module& module, Inst* inst) {
    std::string name = inst->op == Op::MatrixMultiply ? "mul" : std::string(opName(inst->op));
    name[0] = lowerLetter(name[0]);
    Function* function =
        module.addFunction(Name(fmt::format("{}_{}", name, toString(inst->operand(0)->type))), inst->type);
    function->range = inst->range;
    std::vector<Inst*> parameters;
    for (const Inst* operand : inst->operands()) {
        parameters.push_back(module.addParameter(
            function, Name(std::string(1, static_cast<char>('a' + parameters.size()))), operand->type));
    }
    Builder builder(module, function->body);
    builder.range = inst->range;
    builder.makeReturn(opt::expandComposite(builder, module.makeInst(inst->op, inst->type, parameters)));
    return function;
}

void selectByBranch(Module& module, Inst* select) {
    Builder builder(module, select);
    Inst* chosen = builder.variable(select->type, select->name.empty() ? Name("chosen") : select->name);
    const Inst* branch = builder.makeIf(select->operand(0));
    for (size_t side = 0; side < 2; ++side) builder.at(branch->regions[side]).store(chosen, select->operand(side + 1));
    select->replaceWith(builder.load(chosen));
}

Inst* spread(Builder& builder, const Type* type, Inst* value) {
    if (type->is(TypeKind::Matrix)) value = builder.splat(type->element, value);
    if (type->count <= longestListedArray)
        return builder.emit(Op::Construct, type, std::vector<Inst*>(type->count, value));
    Inst* array = builder.variable(type, Name("filled"));
    legalize::countUpTo(builder, builder.module().intConstant(0), type->count, 1,
                        [&](Builder& inner, Inst* index) { inner.store(inner.elementAddress(array, index), value); });
    return builder.load(array);
}

/// Dispatch can leave a constant index outside its array in a case that never runs, which compilers refuse.
void clampKnownIndex(Module& module, Inst* access) {
    const Type* whole = access->op == Op::Element ? access->operand(0)->type : access->operand(0)->type->element;
    const int64_t index = constantInteger(access->operand(1)).value_or(0);
    if (whole->length == nullptr && whole->count > 0 && index >= whole->count)
        access->setOperand(1, module.intConstant(whole->count - 1));
}

void copyComponentArguments(Module& module, Inst* call) {
    for (size_t index = 0; index < call->operandCount(); ++index) {
        Inst* address = call->operand(index);
        if (address->op != Op::ElementAddress || !address->operand(0)->type->element->is(TypeKind::Vector)) continue;
        if (!opt::isLocalMemory(call->callee->parameters[index])) continue;
        Builder builder(module, call);
        Inst* copy = builder.variableWith(builder.load(address), call->callee->parameters[index]->name);
        call->setOperand(index, copy);
        builder.moveTo(call->parent, call->next);
        builder.store(address, builder.load(copy));
    }
}

/// A printer repeats a loop's step before each `continue`, where the threads that continued would run it apart from
/// the rest. At the top of the loop they are together again.
void moveStepToTop(Module& module, Inst* loop) {
    Builder before(module, loop);
    Inst* hasRun = before.variableWith(module.boolConstant(false), Name("hasRun"));
    Builder top = before;
    top.moveTo(loop->regions[0], loop->regions[0]->first);
    Region* step = top.makeIf(top.load(hasRun))->regions[0];
    for (Inst* inst : *loop->regions[1]) step->insert(inst);
    top.at(loop->regions[1]).store(hasRun, module.boolConstant(true));
}

void keepStepsTogether(Module& module) {
    HashSet<const Function*> converging;
    const auto converges = [&](const Region* region) {
        const std::vector<Inst*> insts = allInsts(region);
        return std::any_of(insts.begin(), insts.end(), [&](const Inst* inst) {
            return effectOf(inst->op) == Effect::Convergent || converging.contains(inst->callee);
        });
    };
    for (const Function* function : reachableFunctions(module.roots)) {
        if (!converges(function->body)) continue;
        converging.insert(function);
        for (const Inst* inst : allInsts(function->body)) {
            if (inst->op == Op::Continue && converges(inst->target->regions[1])) moveStepToTop(module, inst->target);
        }
    }
}

void indexInPlaceOfOffsets(Module& module) { legalize::rewriteInsts(module, legalize::offsetByIndex); }

void simplifyAll(Module& module) {
    opt::Effects effects;
    for (Function* function : reachableFunctions(module.roots)) opt::simplify(module, function, effects);
}

}  // namespace

void outlineComposites(Module& module, const legalize::InstPredicate& isMissing) {
    std::map<std::pair<size_t, std::vector<const Type*>>, Function*> outlined;
    std::vector<Function*> pending = reachableFunctions(module.roots);
    for (size_t at = 0; at < pending.size(); ++at) {
        for (Inst* inst : allInsts(pending[at]->body)) {
            if (!isComposite(inst->op) || !isMissing(inst)) continue;
            std::vector<const Type*> types;
            for (const Inst* operand : inst->operands()) types.push_back(operand->type);
            Function*& function = outlined[{indexOf(inst->op), types}];
            if (function == nullptr) pending.push_back(function = outline(module, inst));
            inst->op = Op::Call;
            inst->callee = function;
        }
    }
}

void splitByParts(Module& module, const legalize::InstPredicate& wanted) {
    for (const Function* function : reachableFunctions(module.roots)) {
        for (bool changed = true; std::exchange(changed, false);) {
            for (Inst* inst : allInsts(function->body)) {
                if (!inst->type->isNumeric() || inst->type->is(TypeKind::Scalar) || !wanted(inst)) continue;
                Builder builder(module, inst);
                inst->replaceWith(opt::expandByParts(builder, inst));
                changed = true;
            }
        }
    }
}

void simplifyForText(Module& module) {
    for (const Function* function : reachableFunctions(module.roots)) {
        for (Inst* inst : allInsts(function->body)) {
            const Type* type = inst->type;
            if (inst->op == Op::Select && (type->is(TypeKind::Struct) || type->is(TypeKind::Array)))
                selectByBranch(module, inst);
            if (inst->op == Op::Call) copyComponentArguments(module, inst);
            if (inst->op == Op::Element || inst->op == Op::ElementAddress) clampKnownIndex(module, inst);
            if (inst->op != Op::Splat || (!type->is(TypeKind::Array) && !type->is(TypeKind::Matrix))) continue;
            Builder builder(module, inst);
            inst->replaceWith(spread(builder, type, inst->operand(0)));
        }
    }
}

void readLanesFromInputs(Module& module) {
    for (const Function* function : reachableFunctions(module.roots)) {
        for (Inst* inst : allInsts(function->body)) {
            if (inst->op != Op::WaveLaneIndex && inst->op != Op::WaveLaneCount) continue;
            inst->name = Name(fmt::format("SV_{}", opName(inst->op)));
            inst->op = Op::SystemValue;
        }
    }
}

Inst* targetCode(Builder& builder, std::string_view text, const Type* type, std::initializer_list<Inst*> operands) {
    Inst* inst = builder.emit(Op::TargetCode, type, operands);
    inst->name = Name(text);
    return inst;
}

void inlineCallsThatReach(Module& module, Function* function, const legalize::InstPredicate& picks) {
    HashSet<const Function*> reaching;
    for (const Function* callee : reachableFunctions({&function, 1})) {
        const auto reaches = [&](const Inst* inst) { return picks(inst) || reaching.contains(inst->callee); };
        if (std::ranges::any_of(allInsts(callee->body), reaches)) reaching.insert(callee);
    }
    opt::inlineCalls(module, function, [&](const Inst* call) { return reaching.contains(call->callee); });
}

Steps withTextSteps(Steps steps, bool hasContinuing) {
    steps.insert(
        steps.end(),
        {
            {{"pointer-offsets", plainly<indexInPlaceOfOffsets>},
             "Outside device memory there is no arithmetic on pointers. Simplifying then folds the sums."},
            {{"simplify", plainly<simplifyAll>},
             "The target's passes leave copies and dead code, which people would have to read."},
            {{"text-expressions", plainly<simplifyForText>},
             "It follows simplifying, which makes the Selects and Splats that it takes apart."},
            {passes::exits, "Text has no labelled exits. Inlining makes Blocks, so it follows all that inlines."},
        });
    if (!hasContinuing)
        steps.push_back({{"loop-steps", plainly<keepStepsTogether>},
                         "It looks for each Continue, and those are final once the exits are lowered."});
    return steps;
}

namespace passes {
const Pass laneInputs{"lane-inputs", plainly<readLanesFromInputs>};
const Pass floatMatrices{"matrices", [](const Job& job) { legalize::lowerMatrices(job.module, floatMatricesOnly()); }};
}  // namespace passes

bool needsFloatVectors(const Inst* inst) {
    const Type* type = inst->operand(0)->type;
    if (inst->op == Op::Any || inst->op == Op::All) return !type->is(TypeKind::Vector);
    if (isByComponent(inst->op)) return inst->op != Op::Clamp && !type->hasFloats();
    const auto isMissing = [](const Inst* value) {
        return value->type->is(TypeKind::Scalar) || floatMatricesOnly().isMissing(value->type);
    };
    const Insts operands = inst->operands();
    return !type->hasFloats() ||
           std::any_of(operands.begin(), operands.end() - (inst->op == Op::Refract ? 1 : 0), isMissing);
}

legalize::MatrixOptions floatMatricesOnly() {
    return {[](const Type* type) {
                return type->is(TypeKind::Matrix) && (!type->hasFloats() || type->count == 1 || type->columns == 1);
            },
            [](const Inst* inst) { return inst->op != Op::Add && inst->op != Op::Subtract; }};
}

}  // namespace slanglens::emit
