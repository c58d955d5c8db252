// The passes that GLSL needs, in order.
#include "emit/glsl/glsl.h"
#include "emit/text/passes.h"
#include "emit/text/spellings.h"
#include "emit/text/text_targets.h"
#include "legalize/double_mathematics.h"
#include "legalize/emulation.h"
#include "legalize/resources.h"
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

}  // namespace

MappedText emitGlsl(Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {.layout = options.layout}, diagnostics);
    if (!diagnostics.hasErrors())
        legalize::lowerVaryings(module, {.invertY = options.invertY, .reciprocalW = options.reciprocalW}, diagnostics);
    if (diagnostics.hasErrors()) return {};
    if (options.unknownFormats) legalize::forgetImpliedFormats(module);
    const bool hasPortableHits = !options.device.vendorHitObjects && !needsVendorHitObjects(module);
    legalize::lowerInterpolants(module, diagnostics);
    passVariablesToTargetCode(module);
    legalize::lowerTaskPayloads(module);
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
    legalize::lowerByteAccess(module, options.byteRules);
    legalize::removeEmptyTypes(module);
    outlineComposites(
        module, [](const Inst* inst) { return spellingOf(inst->op, Target::Glsl).empty() || needsFloatVectors(inst); });
    // Only a block's own members can say how their matrices lie, so a whole block has one order.
    const auto isOddMatrix = [&](const Type* matrix, MatrixLayout order, layout::Rules) {
        return order != module.matrixLayout || floatMatricesOnly().isMissing(matrix);
    };
    legalize::lowerStorageTypes(module, {.layout = options.layout, .bools = false, .matrices = isOddMatrix});
    legalize::lowerMatrices(module, floatMatricesOnly());
    splitByParts(module, isScalarOnly);
    legalize::emulateDoubleMathematics(module, legalize::isTranscendental);
    legalize::countBitsInWords(module);
    legalize::castBitsByShifts(module, [](const Inst* cast) {
        return cast->type->is(TypeKind::Vector) && cast->operand(0)->type->is(TypeKind::Vector);
    });
    legalize::rewriteInsts(module, differentiateInFloat);
    legalize::rewriteInsts(module, switchOnWord);
    interlock(module);
    if (!finishPasses(module, options, diagnostics)) return {};
    accessBlocksByMembers(module);

    GlslDialect dialect(module, options.layout, diagnostics);
    dialect.hitObjectVendor = hasPortableHits ? "EXT" : "NV";
    dialect.output.require("#version 460");
    for (Function* root : module.roots) {
        dialect.output.range = root->range;
        if (!root->stage) continue;
        if (root != module.roots.front())
            dialect.output.refuse("a second entry point in one file (choose one with --entry)");
        dialect.output.setName(root, "main");
        declareGlslStage(dialect, root);
    }
    return printModule(dialect);
}

}  // namespace slanglens::emit
