// The passes that C++, CUDA and Torch share, in order.
#include "base/target_info.h"
#include "emit/back_end.h"
#include "emit/cpp/cpp.h"
#include "emit/cuda/optix.h"
#include "emit/cuda/surface_formats.h"
#include "emit/text/passes.h"
#include "legalize/emulation.h"

namespace slanglens::emit {

using namespace ir;

namespace {

/// Only a field can carry a matrix's order, so a buffer of bare matrices that names one is read as one of structs.
Inst* readInDeclaredOrder(Builder& builder, const Inst* access, HashMap<const Inst*, const Type*>& wrappers) {
    if (access->op != Op::BufferContents && access->op != Op::BufferElement) return nullptr;
    Inst* buffer = access->operand(0);
    const Inst* global = buffer->op == Op::Load ? rootOf(buffer->operand(0)) : buffer;
    Module& module = builder.module();
    const bool isByRow = module.matrixLayout == MatrixLayout::RowMajor;
    const Type* contents = buffer->type->element;
    if (!global->has(isByRow ? Modifier::ColumnMajor : Modifier::RowMajor) ||
        !layout::innermostElement(contents)->is(TypeKind::Matrix))
        return nullptr;
    const Type*& wrapper = wrappers[global];
    if (wrapper == nullptr) {
        Type* made = module.makeStruct(Name("OrderedMatrix"));
        made->fields.push_back(
            {Name("value"), contents, -1, isByRow ? MatrixLayout::ColumnMajor : MatrixLayout::RowMajor});
        wrapper = made;
    }
    std::vector<Inst*> operands(access->operands().begin(), access->operands().end());
    operands[0] =
        builder.emit(Op::Convert, module.opaqueType(buffer->type->opaque, wrapper, buffer->type->arguments), {buffer});
    return builder.fieldAddress(builder.emit(access->op, module.pointerType(wrapper, access->type->space), operands),
                                0);
}

void wrapOrderedMatrices(Module& module) {
    HashMap<const Inst*, const Type*> wrappers;
    legalize::rewriteInsts(module,
                           [&](Builder& builder, Inst* inst) { return readInDeclaredOrder(builder, inst, wrappers); });
}

void bindParameters(const Job& job) {
    legalize::bindParameters(
        job.module,
        {.layout = job.options.layout, .isStatic = [](const Type*) { return false; }, .separateCounters = false},
        job.diagnostics);
}

void lowerStorage(const Job& job) {
    const auto isByColumn = [](const Type*, MatrixLayout order, layout::Rules) {
        return order == MatrixLayout::ColumnMajor;
    };
    legalize::lowerStorageTypes(job.module, {.layout = job.options.layout, .bools = false, .matrices = isByColumn});
}

void outlineAll(Module& module) {
    outlineComposites(module, [](const Inst*) { return true; });
}

void lowerAllMatrices(Module& module) {
    legalize::lowerMatrices(
        module, {[](const Type* type) { return type->is(TypeKind::Matrix); }, [](const Inst*) { return true; }});
}

void splitShuffles(Module& module) {
    splitByParts(module, [](const Inst* inst) { return sharesBetweenLanes(inst->op); });
}

Code print(const Job& job) {
    CppDialect dialect(job.module, job.diagnostics);
    return {printModule(dialect)};
}

}  // namespace

Steps cppSteps(Target target) {
    const TargetInfo& info = infoOf(target);
    const bool isCuda = info.uses(TargetInfo::Api::Cuda);
    Steps steps;
    const auto add = [&](Pass pass, std::string_view reason) { steps.emplace_back(pass, reason); };
    if (isCuda)
        add({"cuda-surface-formats", plainly<exposeSurfaceFormats>},
            "It reads each texture's format from its Global, which binding takes away.");
    add({"cpp-matrix-orders", plainly<wrapOrderedMatrices>},
        "It reads each buffer's order from its Global, which binding takes away.");
    add({"gather-parameters", bindParameters}, "The host passes all global parameters as one struct.");
    if (isCuda)
        add({"cuda-optix-stages", plainly<lowerOptixStages>},
            "Their uniform parameters are the shader record, so it follows binding.");
    add({"cpp-compute-inputs", plainly<lowerComputeInputs>},
        "A kernel takes only what its host passes. It refuses the stages that are left.");
    add(passes::byteAccess, "A byte address buffer is a pointer to words.");
    add({"storage-types", lowerStorage}, "It needs a matrix's order, which an array of rows no longer has.");
    add({"composites", plainly<outlineAll>},
        "C has none of them. The expansions work on matrices, so they come before those are lowered.");
    // Python's tuples keep their empty members.
    if (!info.has(TargetInfo::bindsToPython))
        add(passes::emptyTypes, "An empty struct takes a byte in C++, and none in the layout.");
    add({"matrices", plainly<lowerAllMatrices>}, "C++ has none. The passes that need to see a matrix have run.");
    add({"by-parts", plainly<splitShuffles>}, "A warp shuffles scalars, and a matrix is rows of vectors by now.");
    return withTextSteps(std::move(steps));
}

BackEnd cppBackEnd() { return {cppSteps(Target::Cpp), print}; }

}  // namespace slanglens::emit
