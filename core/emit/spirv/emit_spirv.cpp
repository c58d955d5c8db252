// The passes that SPIR-V needs, in order.
#include "emit/back_end.h"
#include "emit/spirv/heaps.h"
#include "emit/spirv/operations.h"
#include "emit/spirv/spirv.h"
#include "legalize/passes.h"
#include "opt/index_in_memory.h"

namespace slanglens::emit {
namespace {

void splitHandlesOfHeaps(const Job& job) {
    if (job.options.device.descriptorHeaps) spirv::splitCombinedHandles(job.module, job.diagnostics);
}

void bindParameters(const Job& job) { legalize::bindParameters(job.module, {job.options.layout}, job.diagnostics); }

void specializePointers(ir::Module& module) {
    legalize::specializePointerArguments(module, legalize::PointerArguments::WholeVariables);
}

void lowerStorage(const Job& job) {
    ir::Module& module = job.module;
    // Only a member of a struct can say how a matrix is laid out, and a pointer may lead straight to one.
    const layout::Rules pointerRules = layout::rulesFor(
        module.pointerType(module.floatType(), ir::AddressSpace::Device), Target::Spirv, job.options.layout);
    const auto needsUnpacking = [=](const ir::Type* matrix, MatrixLayout, layout::Rules rules) {
        return spirv::isMissingMatrix(matrix) || rules == pointerRules;
    };
    legalize::lowerStorageTypes(module, {job.options.layout, true, needsUnpacking});
}

void lowerMatrices(ir::Module& module) {
    legalize::lowerMatrices(module, {spirv::isMissingMatrix, [](const ir::Inst*) { return true; }});
}

void lowerSelectsOfOldVersions(const Job& job) {
    if (job.options.device.spirvVersion < 4) spirv::lowerWholeSelects(job.module);
}

Code print(const Job& job) { return spirv::writeSpirv(job.module, job.options, job.diagnostics); }

}  // namespace

BackEnd spirvBackEnd() {
    Steps steps{
        {{"spirv-combined-handles", splitHandlesOfHeaps},
         "A handle's two words index different heaps. Binding turns handles into resources, so it comes first."},
        {{"bind-parameters", bindParameters},
         "It lays out the parameters as they were declared, so no type may have changed yet."},
        {{"index-in-memory", plainly<opt::indexInMemory>, ir::Spaces::Loose},
         "Only memory takes an index that varies. It makes parameters into pointers, so it comes before the pointer "
         "arguments."},
        {passes::anyImageFormats, "It marks the Global of each image, which binding made."},
        {passes::vulkanVaryings, "An entry point has no parameters. The uniform ones have left it by now."},
        {passes::interpolants, "It looks for the Input globals that lowering the varyings made."},
        {passes::queryObjects, "A ray query can be neither loaded nor stored."},
        {passes::taskPayloads,
         "It moves a variable to another address space, so it comes before the pointer arguments."},
        {{"pointer-arguments", plainly<specializePointers>, ir::Spaces::Exact},
         "Only a whole variable can be passed. Each root has its last address space by now."},
        {passes::byteAccess, "A byte address buffer is an array of words."},
        {{"storage-types", lowerStorage},
         "Memory holds no 'bool'. It needs a matrix's order, which an array of rows no longer has."},
        {{"spirv-composites", plainly<spirv::expandMissingComposites>},
         "The expansions work on matrices, so they come before those are lowered."},
        {{"matrices", plainly<lowerMatrices>},
         "Arithmetic is on vectors, and matrices are of floats. The passes that need to see a matrix have run."},
        {passes::emptyTypes, "An array must have an element."},
        {passes::transcendentalDoubles, "GLSL.std.450 has these only for a 'float'."},
        {passes::bitCounts, "Vulkan's instructions on bits take 32 of them."},
        {{"spirv-operations", plainly<spirv::lowerOperations>},
         "It follows the emulations, whose operations it may have to rewrite too."},
        {{"spirv-selects", lowerSelectsOfOldVersions}, "It follows the last pass that makes a Select."},
        {{"spirv-precise", plainly<spirv::markPreciseValues>},
         "It marks arithmetic, so it follows the last pass that makes any."},
        {passes::exits,
         "A branch leaves only the innermost construct. Inlining makes Blocks, so it follows all that inlines."},
        {passes::unusedGlobals, "Every varying that is left is written into the module, so it comes last."},
    };
    return {std::move(steps), print};
}

}  // namespace slanglens::emit
