// The passes that GLSL needs, in order.
#include "emit/back_end.h"
#include "emit/glsl/glsl.h"
#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "legalize/emulation.h"
#include "legalize/stage_objects.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// GLSL has no vector form of these.
bool isScalarOnly(const Inst* inst) {
    const bool onBools = isBitwise(inst->op) && inst->op != Op::BitNot && inst->type->scalar == ScalarKind::Bool;
    return onBools || inst->op == Op::And || inst->op == Op::Or || inst->op == Op::FloatToHalfBits ||
           inst->op == Op::HalfBitsToFloat;
}

/// GLSL has screen-space derivatives only of `float`.
Inst* differentiateInFloat(Builder& builder, const Inst* inst) {
    const bool isMissing = isScreenDerivative(inst->op) && inst->type->scalar != ScalarKind::Float;
    return isMissing ? legalize::computeIn(builder, inst, ScalarKind::Float) : nullptr;
}

/// GLSL switches on integers of 32 bits only. A wider selector becomes the number of its case.
Inst* switchOnWord(Builder& builder, Inst* inst) {
    if (inst->op != Op::Switch || bitWidth(inst->operand(0)->type->scalar) == 32) return nullptr;
    Module& module = builder.module();
    Inst* selector = inst->operand(0);
    const ScalarKind kind = selector->type->scalar;
    const bool isWide = bitWidth(kind) > 32;
    Inst* word = isWide ? module.intConstant(0) : builder.convert(selector, ScalarKind::Int32);
    int64_t count = 0;
    for (Region* region : inst->regions) {
        std::vector<int64_t> labels;
        for (const int64_t written : region->labels) {
            const Scalar label = Scalar::ofInteger(kind, written);
            labels.push_back(isWide ? ++count : label.integer());
            if (!isWide) continue;
            word = builder.select(builder.binary(Op::Equal, selector, module.constant(label)),
                                  module.intConstant(count), word);
        }
        region->labels = module.arena().copy(labels);
    }
    inst->setOperand(0, word);
    return nullptr;
}

/// The two calls must be in `main`, outside any branch and after no `return`. Unless the source has them so, the whole
/// shader becomes a callee between them.
void interlock(Module& module) {
    if (module.roots.empty() || module.roots.front()->stage != Stage::Fragment) return;
    Function* entry = module.roots.front();
    std::vector<Inst*> written;
    bool isMisplaced = false;
    for (const Function* function : legalize::definedFunctions(module)) {
        bool hasReturned = false;
        for (Inst* inst : allInsts(function->body)) {
            hasReturned = hasReturned || inst->op == Op::Return || inst->op == Op::Discard;
            if (inst->op != Op::BeginInterlock && inst->op != Op::EndInterlock) continue;
            written.push_back(inst);
            isMisplaced = isMisplaced || hasReturned || inst->parent != entry->body;
        }
    }
    if (!isMisplaced && !legalize::hasOrderedResource(module)) return;
    for (Inst* inst : written) inst->remove();
    Function* shader = module.addFunction(entry->name, module.voidType());
    shader->range = entry->range;
    std::swap(shader->body, entry->body);
    Builder builder(module, entry->body);
    builder.range = entry->range;
    builder.emit(Op::BeginInterlock, module.voidType(), {})->name = Name("beginInvocationInterlockARB");
    builder.call(shader, {});
    builder.emit(Op::EndInterlock, module.voidType(), {})->name = Name("endInvocationInterlockARB");
}

void bindParameters(const Job& job) {
    legalize::bindParameters(job.module, {.layout = job.options.layout}, job.diagnostics);
}

void outlineMissing(Module& module) {
    outlineComposites(
        module, [](const Inst* inst) { return spellingOf(inst->op, Target::Glsl).empty() || needsFloatVectors(inst); });
}

void lowerStorage(const Job& job) {
    // Only a block's own members can say how their matrices lie, so a whole block has one order.
    const auto isOddMatrix = [&](const Type* matrix, MatrixLayout order, layout::Rules) {
        return order != job.module.matrixLayout || floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(job.module, {.layout = job.options.layout, .bools = false, .matrices = isOddMatrix});
}

void splitScalarOnly(Module& module) { splitByParts(module, isScalarOnly); }

void lowerBitCasts(Module& module) {
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return cast->type->is(TypeKind::Vector) && cast->operand(0)->type->is(TypeKind::Vector);
    });
}

void lowerScreenDerivatives(Module& module) { legalize::rewriteInsts(module, differentiateInFloat); }

void lowerSwitches(Module& module) { legalize::rewriteInsts(module, switchOnWord); }

Code print(const Job& job) {
    Module& module = job.module;
    GlslDialect dialect(module, job.options.layout, job.diagnostics);
    dialect.hitObjectVendor = job.options.device.vendorHitObjects || needsVendorHitObjects(module) ? "NV" : "EXT";
    dialect.output.require("#version 460");
    for (Function* root : module.roots) {
        dialect.output.range = root->range;
        if (!root->stage) continue;
        if (root != module.roots.front())
            dialect.output.refuse("a second entry point in one file (choose one with --entry)");
        dialect.output.setName(root, "main");
        declareGlslStage(dialect, root);
    }
    return {printModule(dialect)};
}

}  // namespace

BackEnd glslBackEnd() {
    Steps steps = withTextSteps({
        {{"bind-parameters", bindParameters},
         "It lays out the parameters as they were declared, so no type may have changed yet."},
        {passes::vulkanVaryings, "'main' has no parameters. The uniform ones have left it by now."},
        {passes::anyImageFormats, "It marks the Global of each image, which binding made."},
        {passes::interpolants, "It looks for the Input globals that lowering the varyings made."},
        {{"glsl-target-code", plainly<passVariablesToTargetCode>},
         "Some functions take variables where the library has values."},
        {passes::taskPayloads,
         "It moves a variable to another address space, so it comes before the pointer arguments."},
        {passes::pointerArgumentsByRoot, "An 'inout' argument is a copy. Each root has its last address space by now."},
        {passes::byteAccess, "GLSL has only buffers of words."},
        {passes::emptyTypes, "A struct must have a member."},
        {{"composites", plainly<outlineMissing>},
         "The expansions work on matrices, so they come before those are lowered."},
        {{"storage-types", lowerStorage}, "It needs a matrix's order, which an array of rows no longer has."},
        {passes::floatMatrices, "There are only matrices of floats. The passes that need to see a matrix have run."},
        {{"by-parts", plainly<splitScalarOnly>},
         "Some operators take no vectors, and lowering the matrices makes more of them."},
        {passes::transcendentalDoubles, "These functions take only a 'float'."},
        {passes::bitCounts, "The functions on bits take 32 of them."},
        {{"bit-casts", plainly<lowerBitCasts>},
         "No cast regroups a vector into a vector. It follows the emulations, which make casts."},
        {{"glsl-derivatives", plainly<lowerScreenDerivatives>}, "'dFdx' takes only a 'float'."},
        {{"glsl-switches", plainly<lowerSwitches>}, "A selector has 32 bits."},
        {{"glsl-interlock", plainly<interlock>},
         "It moves the entry point's body into a callee, which needs 'main' to have no parameters."},
    });
    steps.push_back({{"glsl-blocks", plainly<accessBlocksByMembers>},
                     "A block has no value as a whole. It comes last, so that nothing makes such a value again."});
    return {std::move(steps), print};
}

}  // namespace slanglens::emit
