// CUDA's types, globals and kernels.
#include <algorithm>

#include "emit/back_end.h"
#include "emit/cuda/cuda.h"
#include "emit/cuda/optix.h"
#include "layout/program_layout.h"
#include "layout/type_layout.h"

namespace slanglens::emit {

using namespace ir;

CudaDialect::CudaDialect(Module& module, Diagnostics& diagnostics) : CppDialect(module, diagnostics, "CUDA") {
    output.names.reserve("laneIndex waveAllEqual SLANG_globalParams");
    if (std::ranges::any_of(module.roots,
                            [](const Function* root) { return root->stage && layout::isRayTracing(*root->stage); }))
        output.names.reserve(optixNames());
    for (const Function* root : module.roots) {
        // The names by which slangtorch looks for a kernel's derivatives.
        if (isKernel(root) && root->primal != nullptr) {
            output.nameOf(root, fmt::format("{}_{}_diff", root->primal->name,
                                            root->derivation == Derivation::Forward ? "fwd" : "bwd"));
        }
    }
}

const Function* CudaDialect::writtenFunction(const Function* root) const {
    return std::ranges::count(output.module.roots, root->primal) > 0 ? root->primal : root;
}

bool CudaDialect::isKernel(const Function* function) const {
    if (function->stage || std::ranges::count(output.module.roots, function) == 0) return false;
    const Function* written = writtenFunction(function);
    return written->has(AttributeKind::CudaKernel);
}

BackEnd cudaBackEnd() {
    const auto print = [](const Job& job) {
        CudaDialect dialect(job.module, job.diagnostics);
        return Code{printModule(dialect)};
    };
    return {cppSteps(Target::Cuda), print};
}

std::string CudaDialect::halfName() {
    output.require("#include <cuda_fp16.h>");
    return "__half";
}

std::string CudaDialect::vectorName(const Type* type) {
    const ScalarKind kind = type->scalar;
    if (kind == ScalarKind::Float || kind == ScalarKind::Int32 || kind == ScalarKind::UInt32 ||
        (kind == ScalarKind::Double && type->count < 4))
        return toString(type);
    const std::string name = kind == ScalarKind::Half || kind == ScalarKind::Double
                                 ? fmt::format("f{}vec{}", bitWidth(kind), type->count)
                                 : toString(type);
    defineVector(type, name, layout::layoutOf(type, layout::Rules::Cuda, MatrixLayout::RowMajor).alignment);
    return name;
}

std::string CudaDialect::opaqueTypeName(const Type* type) {
    if (type->is(OpaqueKind::Texture)) return layout::isWritable(type) ? "cudaSurfaceObject_t" : "cudaTextureObject_t";
    if (type->is(OpaqueKind::HitObject)) return optixHitObjectType(*this);
    // An `OptixTraversableHandle`, which a program that only passes it on can hold without OptiX's headers.
    return type->is(OpaqueKind::AccelerationStructure) ? "uint64_t" : CppDialect::opaqueTypeName(type);
}

void CudaDialect::declareGlobal(const Inst* global) {
    const Type* type = global->type->element;
    const std::string name = nameOf(global);
    if (global->type->space == AddressSpace::Input) return;
    if (global->type->space == AddressSpace::Workgroup)
        return output.declare("__shared__ " + declarator(type, name) + ";", output.range);
    if (layout::isParameterGroup(type)) {
        // A host written for slangc copies the parameters to this symbol.
        output.declare(fmt::format("extern \"C\" {{ __constant__ {} SLANG_globalParams; }}", typeName(type->element)),
                       output.range);
        return output.setName(global, "SLANG_globalParams");
    }
    if (!passedGlobal(global).empty()) return;
    output.declare(fmt::format("__device__ const {} = {};", declarator(type, name),
                               global->operandCount() > 0 ? operand(global, 0) : "{}"),
                   output.range);
}

std::string CudaDialect::passedGlobal(const Inst* global) {
    return global->type->space == AddressSpace::Private ? CppDialect::passedGlobal(global) : "";
}

std::string CudaDialect::parameter(const Inst* parameter) {
    if (!parameter->has(Mark::ByValue)) return CppDialect::parameter(parameter);
    return declarator(parameter->type->element, nameOf(parameter));
}

Text CudaDialect::place(const Inst* address) {
    const Inst* buffer = address->op == Op::BufferContents ? address->operand(0) : nullptr;
    // These are held by value.
    if (buffer != nullptr && buffer->op == Op::Load && buffer->operand(0)->op == Op::Global &&
        buffer->operand(0)->type->space == AddressSpace::Uniform)
        return nameOf(buffer->operand(0));
    if (buffer != nullptr && buffer->has(Mark::ByValue)) return nameOf(buffer);
    return CppDialect::place(address);
}

std::string CudaDialect::signature(const Function* function, std::vector<std::string> parameters) {
    if (!function->stage && !isKernel(function))
        return "__device__ " + CppDialect::signature(function, std::move(parameters));
    // The globals that would follow are its locals.
    parameters.resize(function->parameters.size());
    return fmt::format("extern \"C\" {} void {}{}({})",
                       function->stage == Stage::Callable ? "__device__" : "__global__",
                       optixPrefix(function->stage.value_or(Stage::Compute)), functionName(function), join(parameters));
}

std::vector<std::string> CudaDialect::prologue(const Function* function) {
    std::vector<std::string> lines;
    if (!function->stage && !isKernel(function)) return lines;
    for (const Inst* global : globalsOf(function)) {
        if (!passedGlobal(global).empty()) lines.push_back(privateGlobal(global));
    }
    return lines;
}

std::string CudaDialect::controlHints(const Inst* control) {
    const bool unrolls = control->has(AttributeKind::ForceUnroll) || control->has(AttributeKind::Unroll);
    return unrolls ? "#pragma unroll\n" : "";
}

}  // namespace slanglens::emit
