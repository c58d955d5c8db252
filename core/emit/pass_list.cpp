#include "emit/pass_list.h"

#include "legalize/double_mathematics.h"
#include "legalize/emulation.h"
#include "legalize/resources.h"
#include "legalize/stage_objects.h"
#include "opt/passes.h"

namespace slanglens::emit {

bool runPasses(std::span<const Step> steps, const Job& job) {
    ir::Spaces spaces = ir::Spaces::Exact;
    for (const Step& step : steps) {
        if (job.diagnostics.hasErrors()) break;
        step.pass.run(job);
        spaces = step.pass.spaces.value_or(spaces);
        if (!job.diagnostics.hasErrors()) ir::verifyIfAsked(job.module, step.pass.name, spaces);
    }
    return !job.diagnostics.hasErrors();
}

namespace {

void forgetFormatsIfAsked(const Job& job) {
    if (job.options.unknownFormats) legalize::forgetImpliedFormats(job.module);
}

void lowerVulkanVaryings(const Job& job) {
    legalize::lowerVaryings(job.module, {.invertY = job.options.invertY, .reciprocalW = job.options.reciprocalW},
                            job.diagnostics);
}

void lowerSplitVaryings(const Job& job) {
    legalize::lowerVaryings(job.module, {.subtractBaseIndices = false, .splitArrays = true}, job.diagnostics);
}

void specializeByRoot(ir::Module& module) {
    legalize::specializePointerArguments(module, legalize::PointerArguments::ByRoot);
}

void lowerBytes(const Job& job) { legalize::lowerByteAccess(job.module, job.options.byteRules); }

void emulateTranscendentals(ir::Module& module) {
    legalize::emulateDoubleMathematics(module, legalize::isTranscendental);
}

void removeUnusedGlobals(ir::Module& module) { opt::removeUnreachable(module, true); }

}  // namespace

namespace passes {
const Pass anyImageFormats{"any-image-formats", forgetFormatsIfAsked};
const Pass vulkanVaryings{"varyings", lowerVulkanVaryings, ir::Spaces::Exact};
const Pass splitVaryings{"split-varyings", lowerSplitVaryings};
const Pass interpolants{"interpolants", plainly<legalize::lowerInterpolants>};
const Pass queryObjects{"query-objects", plainly<legalize::mergeQueryObjects>};
const Pass taskPayloads{"task-payloads", plainly<legalize::lowerTaskPayloads>, ir::Spaces::Loose};
const Pass pointerArgumentsByRoot{"pointer-arguments", plainly<specializeByRoot>, ir::Spaces::Exact};
const Pass floatAtomics{"float-atomics", plainly<legalize::emulateFloatAtomics>};
const Pass byteAccess{"byte-access", lowerBytes};
const Pass emptyTypes{"empty-types", plainly<legalize::removeEmptyTypes>};
const Pass transcendentalDoubles{"double-mathematics", plainly<emulateTranscendentals>};
const Pass bitCounts{"bit-counts", plainly<legalize::countBitsInWords>};
const Pass exits{"exits", plainly<legalize::lowerExits>};
const Pass unusedGlobals{"unused-globals", plainly<removeUnusedGlobals>};
}  // namespace passes

}  // namespace slanglens::emit
