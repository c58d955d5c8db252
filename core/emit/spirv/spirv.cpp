// The order in which a SPIR-V module is written.
#include "emit/spirv/spirv.h"

#include <algorithm>

#include "base/diagnostics/common.h"
#include "base/diagnostics/legalize.h"
#include "base/diagnostics/profiles.h"
#include "emit/spirv/body.h"
#include "emit/spirv/debug_information.h"
#include "emit/spirv/rewrites.h"
#include "emit/spirv/tools.h"
#include "emit/spirv/user_types.h"
#include "layout/program_layout.h"
#include "legalize/resources.h"

namespace slanglens::emit::spirv {
namespace {

void addLinkage(Context& context, const ir::Function* function, spv::LinkageType type) {
    Words operands;
    appendString(operands, function->name.text());
    operands.push_back(type);
    context.binary.decorate(context.functions.at(function), spv::DecorationLinkageAttributes, operands);
}

bool isKeptResource(const ir::Inst* global) {
    return global->has(ir::Mark::Kept) && !layout::isSpecializationConstant(global);
}

/// Gives whether the module has to be linked with another.
bool writeModule(Context& context) {
    const ir::Module& module = context.module;
    // First, so that inline assembly finds the built-in variables that there are already.
    for (const ir::Inst* global : module.globals) {
        if (legalize::varyingOf(global) || isKeptResource(global)) context.globals.variable(global);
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
        const std::string_view name = root->name.text();
        writeEntryPoint(context, root, all,
                        keepsName ? name.substr(0, module.roots.size() > 1 ? name.size() : name.find('<')) : "main");
    }
    if (context.options.reflects) nameUserTypes(context);
    return isLibrary;
}

struct Written {
    Code code;
    bool isLibrary = false;
    uint32_t neededVersion = 0;
    bool hasVendorExtensions = false;
};

Written writeAs(uint32_t version, ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    const SourceRange whole = module.roots.empty() ? SourceRange() : module.roots[0]->range;
    Context context(module, options, diagnostics);
    Binary& binary = context.binary;
    binary.version = version;
    if (options.device.vulkanMemoryModel) binary.requireCapability(spv::CapabilityVulkanMemoryModel);
    Written written;
    try {
        std::optional<DebugInformation> debug;
        if (options.debugInformation && options.sources != nullptr) context.debug = &debug.emplace(context, whole);
        written.isLibrary = writeModule(context) || module.roots.empty();
        if (debug) debug->describeGlobals();
        context.debug = nullptr;
    } catch (const Inexpressible& failure) {
        diagnostics.report(whole, diag::notInSpirv, failure.what);
    } catch (const PastLimit& failure) {
        diagnostics.report(failure.source.valid() ? failure.source : whole, diag::limitExceeded, failure.what,
                           failure.limit);
    }
    if (diagnostics.hasErrors()) return {};
    if (module.roots.empty()) binary.requireCapability(spv::CapabilityLinkage);
    // The portable form of a hit object's miss has flags, which are none.
    if (std::ranges::any_of(module.roots, [](const ir::Function* root) {
            return !root->stage || *root->stage >= Stage::RayGeneration;
        }))
        context.types.uintConstant(0);
    written.code = binary.finish();
    written.neededVersion = binary.neededVersion();
    written.hasVendorExtensions =
        std::ranges::any_of(binary.extensions(), [](const std::string& name) { return name.starts_with("SPV_NV_"); });
    return written;
}

}  // namespace

Code writeSpirv(ir::Module& module, const Options& options, Diagnostics& diagnostics) {
    if (options.device.descriptorHeaps) std::erase_if(module.globals, legalize::isDescriptorHeap);
    const uint32_t asked = options.device.spirvVersion;
    Written written = writeAs(asked, module, options, diagnostics);
    if (written.neededVersion > asked) {
        diagnostics.report(module.roots.empty() ? SourceRange() : module.roots[0]->range, diag::spirvVersionRaised,
                           written.neededVersion, asked);
        written = writeAs(written.neededVersion, module, options, diagnostics);
    }
    if (diagnostics.hasErrors()) return {};

    if (!written.hasVendorExtensions)
        return inspected(std::move(written.code), {}, written.isLibrary, options, diagnostics);
    return inspected(withPortableExtensions(written.code, options.device), written.code, written.isLibrary, options,
                     diagnostics);
}

}  // namespace slanglens::emit::spirv
