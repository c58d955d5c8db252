// A PyTorch extension: the CUDA of the kernels, the host functions that launch them, and their Python bindings.
#include "emit/back_end.h"
#include "emit/cuda/cuda.h"
#include "emit/torch/bindings.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view headers = R"(// PyTorch's build turns off the conversions and operators of `__half`.
#undef __CUDA_NO_HALF_CONVERSIONS__
#undef __CUDA_NO_HALF_OPERATORS__
#include <ATen/ATen.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/csrc/autograd/python_variable.h>
#include <torch/csrc/utils/pybind.h>)";

constexpr std::string_view launching = R"(static thread_local dim3 launchGrid, launchBlock;

inline void setLaunch(uint3 grid, uint3 block) {
    launchGrid = grid;
    launchBlock = block;
}

template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, Arguments... arguments) {
    if (launchGrid.x == 0 || launchGrid.y == 0 || launchGrid.z == 0) return;
    kernel<<<launchGrid, launchBlock, 0, c10::cuda::getCurrentCUDAStream()>>>(arguments...);
    const cudaError_t error = cudaGetLastError();
    TORCH_CHECK(error == cudaSuccess, "the kernel could not be launched: ", cudaGetErrorString(error));
})";

class TorchDialect : public CudaDialect {
public:
    TorchDialect(Module& module, Diagnostics& diagnostics) : CudaDialect(module, diagnostics) {
        output.require(std::string(headers));
        output.names.reserve(
            "py at launchGrid launchBlock setLaunch launch launcher kernelOf tensorOf viewOf partOf scalarTypeOf");
        output.libraryNames.reserve("module object items result");
        prelude(launching);
        for (const Function* root : module.roots)
            markReach(root, root->has(AttributeKind::TorchEntryPoint) ? onHost_ : onDevice_);
    }

    std::string signature(const Function* function, std::vector<std::string> parameters) override {
        if (!onHost_.contains(function)) return CudaDialect::signature(function, std::move(parameters));
        return (onDevice_.contains(function) ? "__host__ __device__ " : "") +
               CppDialect::signature(function, std::move(parameters));
    }

    Text operation(const Inst* inst) override {
        if (hasTemplate(inst->op)) declareTorchHelpers(*this, inst->name.text());
        if (inst->op != Op::Call || !isKernel(inst->callee)) return CudaDialect::operation(inst);
        return fmt::format("launch({})", join({functionName(inst->callee), join(values(inst->operands()))}));
    }

    void finishDeclarations() override {
        std::vector<PythonFunction> functions;
        for (const Function* root : output.module.roots) {
            if (onHost_.contains(root)) functions.push_back({root});
            if (isKernel(root) && writtenFunction(root)->has(AttributeKind::AutoPyBind))
                functions.push_back({root, writtenFunction(root)});
        }
        bindings = pythonModule(*this, functions);
    }

    MappedText bindings;

protected:
    std::string opaqueTypeName(const Type* type) override {
        return type->is(OpaqueKind::TorchTensor) ? "at::Tensor" : CudaDialect::opaqueTypeName(type);
    }

private:
    void markReach(const Function* function, HashSet<const Function*>& reached) {
        if (!reached.insert(function).second) return;
        for (const Inst* inst : allInsts(function->body)) {
            if (inst->callee != nullptr && !isKernel(inst->callee)) markReach(inst->callee, reached);
        }
    }

    HashSet<const Function*> onHost_;
    HashSet<const Function*> onDevice_;
};

Code print(const Job& job) {
    TorchDialect dialect(job.module, job.diagnostics);
    Code code{printModule(dialect)};
    code.text.append(dialect.bindings);
    return code;
}

}  // namespace

BackEnd torchBackEnd() { return {cppSteps(Target::Torch), print}; }

}  // namespace slanglens::emit
