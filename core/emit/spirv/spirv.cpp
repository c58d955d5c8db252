// The SPIR-V target: its passes, and the order in which a module is written.
#include "emit/spirv/spirv.h"

#include <algorithm>
#include <cstdlib>

#include "base/diagnostics/common.h"
#include "base/diagnostics/legalize.h"
#include "emit/spirv/body.h"
#include "emit/spirv/operations.h"
#include "emit/spirv/tools.h"
#include "ir/verifier.h"
#include "legalize/emulation.h"
#include "legalize/stage_objects.h"
#include "opt/passes.h"

namespace slanglens::emit::spirv {
namespace {

void runPasses(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    legalize::bindParameters(module, {options.layout}, diagnostics);
    if (diagnostics.hasErrors()) return;
    legalize::lowerVaryings(module, {.invertY = options.invertY}, diagnostics);
    if (diagnostics.hasErrors()) return;
    legalize::lowerInterpolants(module, diagnostics);
    legalize::mergeQueryObjects(module);
    legalize::lowerTaskPayloads(module);
    legalize::specializePointerArguments(module, legalize::PointerArguments::WholeVariables);
    ir::verifyIfAsked(module, "specializing on pointers");
    legalize::lowerByteAccess(module);
    // Only a member of a struct can say how a matrix is laid out, and a pointer may lead straight to one.
    const layout::Rules pointerRules = layout::rulesFor(
        module.pointerType(module.floatType(), ir::AddressSpace::Device), Target::Spirv, options.layout);
    const auto needsUnpacking = [=](const ir::Type* matrix, MatrixLayout, layout::Rules rules) {
        return isMissingMatrix(matrix) || rules == pointerRules;
    };
    legalize::lowerStorageTypes(module, {options.layout, true, needsUnpacking});
    ir::verifyIfAsked(module, "lowering storage types");
    expandMissingComposites(module);
    legalize::lowerMatrices(module, {isMissingMatrix, [](const ir::Inst*) { return true; }});
    ir::verifyIfAsked(module, "lowering matrices");
    legalize::removeEmptyTypes(module);
    legalize::narrowDoubleMathematics(module, legalize::isTranscendental, diagnostics);
    legalize::countBitsInWords(module);
    lowerOperations(module);
    markPreciseValues(module);
    legalize::lowerExits(module);
    opt::removeUnreachable(module, true);
    ir::verifyIfAsked(module, "the SPIR-V passes");
}

void addLinkage(Context& context, const ir::Function* function, spv::LinkageType type) {
    Words operands;
    appendString(operands, function->name.text());
    operands.push_back(type);
    context.binary.decorate(context.functions.at(function), spv::DecorationLinkageAttributes, operands);
}

/// Gives whether the module has to be linked with another.
bool writeModule(Context& context) {
    const ir::Module& module = context.module;
    // First, so that inline assembly finds the built-in variables that there are already.
    for (const ir::Inst* global : module.globals) {
        if (legalize::varyingOf(global)) context.globals.variable(global);
    }
    bool isLibrary = false;
    HashMap<const ir::Function*, Needs> needs;
    const std::vector<ir::Function*> functions = ir::reachableFunctions(module.roots);
    for (const ir::Function* function : functions) context.functions[function] = context.binary.newId();
    for (const ir::Function* function : functions) {
        needs[function] = writeFunction(context, function);
        if (function->body == nullptr) addLinkage(context, function, spv::LinkageTypeImport);
        isLibrary = isLibrary || function->body == nullptr;
    }
    for (ir::Function* root : module.roots) {
        if (!root->stage) {
            if (root->body != nullptr) addLinkage(context, root, spv::LinkageTypeExport);
            isLibrary = true;
            continue;
        }
        Needs all;
        for (const ir::Function* function : ir::reachableFunctions({&root, 1})) {
            const Needs& own = needs.at(function);
            all.variables.insert(own.variables.begin(), own.variables.end());
            all.executionModes.insert(own.executionModes.begin(), own.executionModes.end());
            all.derivatives = all.derivatives || own.derivatives;
        }
        const bool keepsName = context.options.keepEntryPointNames || module.roots.size() > 1;
        writeEntryPoint(context, root, all, keepsName ? root->name.text() : "main");
    }
    return isLibrary;
}

}  // namespace

Code emitSpirv(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    runPasses(module, options, diagnostics);
    if (options.passesOnly || diagnostics.hasErrors()) return {};
    const SourceRange whole = module.roots.empty() ? SourceRange() : module.roots[0]->range;
    Context context(module, options, diagnostics);
    bool isLibrary = false;
    try {
        isLibrary = writeModule(context);
    } catch (const Inexpressible& failure) {
        diagnostics.report(whole, diag::notInSpirv, failure.what);
    } catch (const PastLimit& failure) {
        diagnostics.report(failure.source.valid() ? failure.source : whole, diag::limitExceeded, failure.what,
                           failure.limit);
    }
    if (diagnostics.hasErrors()) return {};
    if (module.roots.empty()) context.binary.requireCapability(spv::CapabilityLinkage);

    Code code = context.binary.finish();
    const bool validates = options.validate || std::getenv("SLANGLENS_VERIFY") != nullptr;
    if ((validates || options.disassemble) && toolsCanRead(code, diagnostics)) {
        if (validates) validate(code, isLibrary || module.roots.empty(), diagnostics);
        if (options.disassemble) code.text = disassemble(code);
    }
    return code;
}

}  // namespace slanglens::emit::spirv
