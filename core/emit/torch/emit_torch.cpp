// A PyTorch extension: the CUDA of the kernels, the host functions that launch them, and their Python bindings.
#include <algorithm>
#include <array>

#include "emit/cuda/cuda.h"
#include "emit/text/text_targets.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool isTensorView(const Type* type) {
    return type->is(TypeKind::Struct) && type->name.text().starts_with("TensorView<");
}

/// PyTorch's name for a view's element type, where it has one.
std::string_view tensorElement(const Type* view) {
    static constexpr std::array<std::string_view, scalarKindCount> names{
        "Bool", "Char", "Short", "Int", "Long", "", "Byte", "", "", "", "", "Half", "Float", "Double"};
    for (size_t kind = 0; kind < names.size(); ++kind) {
        if (!names[kind].empty() &&
            view->name == fmt::format("TensorView<{}>", scalarName(static_cast<ScalarKind>(kind))))
            return names[kind];
    }
    return "Undefined";
}

class TorchDialect : public CudaDialect {
public:
    TorchDialect(Module& module, Diagnostics& diagnostics) : CudaDialect(module, diagnostics) {
        output.require("#include <ATen/cuda/CUDAContext.h>");
        output.require("#include <torch/extension.h>");
        output.names.reserve("py launchGrid launchBlock setLaunch viewOf itemOf block grid module");
        output.helper("static thread_local dim3 launchGrid, launchBlock;");
        output.helper(
            "inline void setLaunch(uint3 grid, uint3 block) {\n    launchGrid = grid;\n    launchBlock = block;\n}");
        for (const Function* root : module.roots)
            markReach(root, root->annotation("TorchEntryPoint") != nullptr ? onHost_ : onDevice_);
    }

    std::string signature(const Function* function, std::vector<std::string> parameters) override {
        if (!onHost_.contains(function)) return CudaDialect::signature(function, std::move(parameters));
        return (onDevice_.contains(function) ? "__host__ __device__ " : "") +
               CppDialect::signature(function, std::move(parameters));
    }

    Text operation(const Inst* inst) override {
        if (inst->op != Op::Call || !isKernel(inst->callee)) return CudaDialect::operation(inst);
        return launch(inst->callee, values(inst->operands()));
    }

    /// An `[AutoPyBindCUDA]` kernel takes the block's and the grid's sizes, and then its own arguments.
    MappedText bindings() {
        MappedText text;
        text.addLine("\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {");
        for (const Function* root : output.module.roots) {
            const bool isLaunched = isKernel(root) && writtenFunction(root)->annotation("AutoPyBindCUDA") != nullptr;
            if (!isLaunched && !onHost_.contains(root)) continue;
            output.range = root->range;
            std::vector<std::string> parameters{isLaunched ? "py::object block, py::object grid" : ""};
            std::vector<std::string> arguments;
            for (const Inst* parameter : root->parameters) {
                parameters.push_back(fmt::format("py::object argument{}", arguments.size()));
                arguments.push_back(fromPython(parameter->type, fmt::format("argument{}", arguments.size())));
            }
            text.addLine(fmt::format("module.def(\"{}\", []({}) {{", functionName(root), join(parameters)), root->range,
                         1);
            std::string body = fmt::format("{}({});", functionName(root), join(arguments));
            if (isLaunched) {
                const Type* size = output.module.vectorType(ScalarKind::UInt32, 3);
                body = fmt::format("setLaunch({}, {});\n{};\nAT_CUDA_CHECK(cudaGetLastError());",
                                   fromPython(size, "grid"), fromPython(size, "block"), launch(root, arguments));
            } else if (!root->result->is(TypeKind::Void)) {
                body = fmt::format("auto result = {}\nreturn {};", body, toPython(root->result, "result"));
            }
            text.addLine(body, root->range, 2);
            text.addLine("});", root->range, 1);
        }
        text.addLine("}");
        return text;
    }

    void finishDeclarations() override { bound = bindings(); }

    MappedText bound;

protected:
    std::string opaqueTypeName(const Type* type) override {
        return type->is(OpaqueKind::TorchTensor) ? "torch::Tensor" : CudaDialect::opaqueTypeName(type);
    }

private:
    void markReach(const Function* function, HashSet<const Function*>& reached) {
        if (!reached.insert(function).second) return;
        for (const Inst* inst : allInsts(function->body)) {
            if (inst->callee != nullptr && !isKernel(inst->callee)) markReach(inst->callee, reached);
        }
    }

    std::string launch(const Function* kernel, const std::vector<std::string>& arguments) {
        return fmt::format("{}<<<launchGrid, launchBlock, 0, at::cuda::getCurrentCUDAStream()>>>({})",
                           functionName(kernel), join(arguments));
    }

    /// A struct, a vector or an array is a tuple, and a struct of one field is that field.
    std::string fromPython(const Type* type, const std::string& object) {
        if (isTensorView(type)) {
            output.helper(
                "template <typename View>\nView viewOf(py::object object, at::ScalarType element) {\n    View "
                "view{};\n    if "
                "(object.is_none()) return view;\n"
                "    const auto tensor = object.cast<torch::Tensor>();\n"
                "    TORCH_CHECK(tensor.is_cuda() && tensor.dim() <= 5, \"a TensorView needs a CUDA tensor of at most "
                "five dimensions\");\n"
                "    TORCH_CHECK(element == at::ScalarType::Undefined || tensor.scalar_type() == element, \"expected a "
                "tensor of \", element);\n"
                "    view.data = static_cast<uint8_t*>(tensor.data_ptr());\n    view.dimensionCount = tensor.dim();\n"
                "    for (int at = 0; at < tensor.dim(); ++at) {\n        view.strides[at] = tensor.stride(at) * "
                "tensor.element_size();\n"
                "        view.sizes[at] = tensor.size(at);\n    }\n    return view;\n}");
            return fmt::format("viewOf<{}>({}, at::ScalarType::{})", typeName(type), object, tensorElement(type));
        }
        if (type->is(TypeKind::Pointer)) return output.refuse("a pointer that comes from Python");
        if (type->is(TypeKind::Scalar) && type->scalar == ScalarKind::Half)
            return fmt::format("{}({}.cast<float>())", halfName(), object);
        if (type->is(TypeKind::Scalar) || type->is(TypeKind::Opaque))
            return fmt::format("{}.cast<{}>()", object, typeName(type));
        output.helper(
            "// A tensor alone stands for a tuple of it and no gradient.\ninline py::object itemOf(py::object object, "
            "int at) {\n"
            "    if (!THPVariable_Check(object.ptr())) return object[py::int_(at)];\n    return at == 0 ? object : "
            "py::none();\n}");
        std::vector<std::string> items;
        for (size_t index = 0; index < type->partCount(); ++index) {
            items.push_back(fromPython(
                type->part(index), type->fields.size() == 1 ? object : fmt::format("itemOf({}, {})", object, index)));
        }
        return fmt::format("{}{{{}}}", typeName(type), join(items));
    }

    std::string toPython(const Type* type, const std::string& value) {
        if (type->partCount() == 0) return value;
        std::vector<std::string> items;
        for (size_t index = 0; index < type->partCount(); ++index) {
            std::string part = fmt::format("{}[{}]", value, index);
            if (!type->is(TypeKind::Array))
                part =
                    value + "." + (type->is(TypeKind::Struct) ? fieldName(type, index) : std::string(1, "xyzw"[index]));
            items.push_back(toPython(type->part(index), part));
        }
        return fmt::format("py::make_tuple({})", join(items));
    }

    HashSet<const Function*> onHost_;
    HashSet<const Function*> onDevice_;
};

}  // namespace

MappedText emitTorch(Module& module, const Options& options, Diagnostics& diagnostics) {
    if (!legalizeForCpp(module, options, diagnostics)) return {};
    TorchDialect dialect(module, diagnostics);
    MappedText text = printModule(dialect);
    text.append(dialect.bound);
    return text;
}

}  // namespace slanglens::emit
