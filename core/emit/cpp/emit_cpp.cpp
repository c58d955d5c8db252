// The passes that C++, CUDA and Torch share, in order.
#include "emit/cpp/cpp.h"
#include "emit/cuda/optix.h"
#include "emit/cuda/surface_formats.h"
#include "emit/text/passes.h"
#include "emit/text/text_targets.h"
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

}  // namespace

bool legalizeForCpp(Module& module, const Options& options, Diagnostics& diagnostics) {
    if (module.target != Target::Cpp) exposeSurfaceFormats(module, diagnostics);
    HashMap<const Inst*, const Type*> wrappers;
    legalize::rewriteInsts(module,
                           [&](Builder& builder, Inst* inst) { return readInDeclaredOrder(builder, inst, wrappers); });
    legalize::bindParameters(
        module, {.layout = options.layout, .isStatic = [](const Type*) { return false; }, .separateCounters = false},
        diagnostics);
    if (diagnostics.hasErrors()) return false;
    if (module.target != Target::Cpp) lowerOptixStages(module, diagnostics);
    lowerComputeInputs(module, diagnostics);
    if (diagnostics.hasErrors()) return false;
    legalize::lowerByteAccess(module, options.byteRules);
    const auto isByColumn = [](const Type*, MatrixLayout order, layout::Rules) {
        return order == MatrixLayout::ColumnMajor;
    };
    legalize::lowerStorageTypes(module, {.layout = options.layout, .bools = false, .matrices = isByColumn});
    outlineComposites(module, [](const Inst*) { return true; });
    // An empty struct takes a byte in C++, and none in the layout. Python's tuples keep theirs.
    if (module.target != Target::Torch) legalize::removeEmptyTypes(module);
    legalize::lowerMatrices(
        module, {[](const Type* type) { return type->is(TypeKind::Matrix); }, [](const Inst*) { return true; }});
    splitByParts(module, [](const Inst* inst) { return sharesBetweenLanes(inst->op); });
    return finishPasses(module, options, diagnostics);
}

MappedText emitCpp(Module& module, const Options& options, Diagnostics& diagnostics) {
    if (!legalizeForCpp(module, options, diagnostics)) return {};
    CppDialect dialect(module, diagnostics);
    return printModule(dialect);
}

}  // namespace slanglens::emit
