#include "emit/torch/bindings.h"

#include <array>
#include <utility>

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view tensorOf =
    R"(// PyTorch long had no wide unsigned integers, so any integers of the right size stand for those.
inline at::Tensor tensorOf(py::handle object, at::ScalarType element, bool isUnsigned, bool isOptional) {
    if (isOptional && object.is_none()) return {};
    TORCH_CHECK_TYPE(THPVariable_Check(object.ptr()), "expected a tensor, and got ", Py_TYPE(object.ptr())->tp_name);
    const auto tensor = object.cast<at::Tensor>();
    const bool standsIn = isUnsigned && at::isIntegralType(tensor.scalar_type(), false) &&
                          size_t(tensor.element_size()) == c10::elementSize(element);
    TORCH_CHECK(standsIn || tensor.scalar_type() == element,
                "expected a tensor of ", element, ", and got one of ", tensor.scalar_type());
    TORCH_CHECK(tensor.is_cuda(), "expected a tensor on a CUDA device");
    return tensor;
})";

constexpr std::string_view viewOf = R"(// The components of a vector are the tensor's last dimension.
template <typename View>
View viewOf(const at::Tensor& tensor, int components) {
    View view{};
    if (!tensor.defined()) return view;
    TORCH_CHECK(tensor.dim() <= 5, "a TensorView has at most five dimensions");
    TORCH_CHECK(components == 1 || (tensor.dim() > 0 && tensor.stride(-1) == 1),
                "a tensor of vectors must be contiguous in its last dimension");
    view.data = static_cast<uint8_t*>(tensor.data_ptr());
    view.dimensionCount = tensor.dim();
    for (int axis = 0; axis < tensor.dim(); ++axis) {
        const int64_t stride = tensor.stride(axis) * tensor.element_size();
        TORCH_CHECK(stride <= UINT32_MAX && tensor.size(axis) <= UINT32_MAX, "the tensor is too large for a TensorView");
        view.strides[axis] = stride;
        view.sizes[axis] = tensor.size(axis);
    }
    return view;
})";

constexpr std::string_view partOf =
    R"(// A struct is a tuple or a dict, and a vector, a matrix or an array is a sequence.
inline py::object partOf(py::handle object, size_t index, size_t count, const char* field = nullptr) {
    if (field != nullptr && py::isinstance<py::dict>(object)) return object[field];
    TORCH_CHECK_VALUE(py::len(object) == count, "expected ", count, " items, and got ", py::len(object));
    return object[py::int_(index)];
})";

constexpr std::string_view launcher =
    R"(// What calling a kernel gives: an object that launches it. It keeps the Python arguments, and so their tensors, alive.
template <typename... Arguments>
py::object launcher(void (*kernel)(Arguments...), py::tuple given, Arguments... arguments) {
    using Size = std::array<uint32_t, 3>;
    const auto run = [kernel, given, arguments...](Size block, Size grid) {
        setLaunch({grid[0], grid[1], grid[2]}, {block[0], block[1], block[2]});
        launch(kernel, arguments...);
    };
    return py::module_::import("types").attr("SimpleNamespace")(
        py::arg("launchRaw") = py::cpp_function(run, py::arg("blockSize"), py::arg("gridSize")));
}

// A function to which `fwd` and `bwd` can be attached.
template <typename... Definition>
py::object kernelOf(Definition... definition) {
    return py::module_::import("functools").attr("partial")(py::cpp_function(definition...));
})";

constexpr std::string_view scalarTypeOf = R"(template <typename T>
at::ScalarType scalarTypeOf() {
    if constexpr (std::is_same_v<T, __half>) return at::kHalf;
    else return c10::CppTypeToScalarType<T>::value;
})";

struct TensorElement {
    /// PyTorch's name for its scalars.
    std::string_view scalar;
    uint32_t components = 1;
    bool isUnsigned = false;
};

/// Unset when no tensor holds such.
std::optional<TensorElement> tensorElement(const Type* element) {
    static constexpr std::array<std::string_view, scalarKindCount> names{"Bool", "Char", "Short", "Int",   "Long",
                                                                         "Long", "Byte", "Short", "Int",   "Long",
                                                                         "Long", "Half", "Float", "Double"};
    if (element->is(KnownType::BFloat16)) return TensorElement{"BFloat16"};
    if (!element->is(TypeKind::Scalar) && (!element->is(TypeKind::Vector) || element->count > 4)) return std::nullopt;
    const ScalarKind kind = element->scalar;
    const bool isUnsigned = isInteger(kind) && !isSignedInteger(kind) && kind != ScalarKind::UInt8;
    return TensorElement{names.at(static_cast<size_t>(kind)), std::max(element->count, 1U), isUnsigned};
}

class Bindings {
public:
    explicit Bindings(CppDialect& dialect) : dialect_(dialect), output_(dialect.output) {}

    void add(const PythonFunction& bound) {
        const Function* function = bound.function;
        output_.range = function->range;
        NameScope scope(&output_.names);
        std::vector<std::string> names;
        std::vector<std::string> parameters;
        std::vector<std::string> arguments;
        std::vector<std::string> keywords;
        for (const Inst* parameter : function->parameters) {
            if (parameter->direction != Direction::In)
                output_.refuse("an 'out' parameter of a function that Python calls");
            names.push_back(scope.claim(parameter->name.text()));
            parameters.push_back("py::object " + names.back());
            arguments.push_back(fromPython(parameter->type, names.back()));
            keywords.push_back(fmt::format(", py::arg(\"{}\")", parameter->name));
        }
        const std::string name = dialect_.functionName(function);
        if (bound.kernel == nullptr) {
            line(fmt::format("module.def(\"{}\", []({}) {{", function->name, join(parameters)));
            const std::string call = fmt::format("{}({})", name, join(arguments));
            const Type* result = function->result;
            line(result->partCount() == 0
                     ? fmt::format("    return {};", call)
                     : fmt::format("    const auto result = {};\n    return {};", call, toPython(result, "result")));
        } else {
            dialect_.prelude(launcher);
            const std::string derivative =
                bound.kernel == function ? "" : fmt::format(".attr(\"{}\")", function->name.text().substr(0, 3));
            line(fmt::format("module.attr(\"{}\"){} = kernelOf([]({}) {{", bound.kernel->name, derivative,
                             join(parameters)));
            line(fmt::format("    return launcher({});",
                             join({name, fmt::format("py::make_tuple({})", join(names)), join(arguments)})));
        }
        line(fmt::format("}}{});", join(keywords, "")));
    }

    MappedText body;

private:
    void line(const std::string& text) { body.addLine(text, output_.range, 1); }

    std::string fromPython(const Type* type, const std::string& object) {
        const std::string name = dialect_.typeName(type);
        if (type->is(KnownType::TensorView) || type->is(OpaqueKind::TorchTensor)) return tensor(type, object);
        if (type->is(TypeKind::Scalar)) {
            return type->scalar == ScalarKind::Half ? fmt::format("{}({}.cast<float>())", name, object)
                                                    : fmt::format("{}.cast<{}>()", object, name);
        }
        if (type->kind > TypeKind::Struct)
            return output_.refuse(fmt::format("a {} that comes from Python", toString(type)));
        if (!output_.hasName(&type->element)) defineConversion(type, name);
        return fmt::format("{}({})", output_.nameOf(&type->element, {}), object);
    }

    std::string tensor(const Type* type, const std::string& object) {
        const bool isView = !type->is(OpaqueKind::TorchTensor);
        const Type* held = isView ? type->tensorElement : type->element;
        const std::optional<TensorElement> element = tensorElement(held);
        if (!element) return output_.refuse(fmt::format("a tensor of '{}' that comes from Python", toString(held)));
        dialect_.prelude(tensorOf);
        const std::string tensor = fmt::format("tensorOf({}, at::ScalarType::{}, {}, {})", object, element->scalar,
                                               element->isUnsigned, isView);
        if (!isView) return tensor;
        dialect_.prelude(viewOf);
        return fmt::format("viewOf<{}>({}, {})", dialect_.typeName(type), tensor, element->components);
    }

    void defineConversion(const Type* type, const std::string& name) {
        const std::string function = output_.nameOf(&type->element, "from_python_" + name);
        dialect_.prelude(partOf);
        const size_t count = type->partCount();
        std::vector<std::string> lines;
        std::vector<std::string> parts;
        if (type->is(KnownType::DiffTensorView)) {
            // A tensor alone has no gradient, and the usual wrapper of one is that tensor.
            const Type* wrapper = type->part(1);
            const bool isBare = wrapper->fields.size() == 1 && wrapper->part(0)->is(KnownType::TensorView);
            lines.push_back(fmt::format("if (THPVariable_Check(object.ptr())) return {{{}, {{}}}};",
                                        fromPython(type->part(0), "object")));
            const std::string gradient = fromPython(isBare ? wrapper->part(0) : wrapper, "partOf(object, 1, 2)");
            parts = {fromPython(type->part(0), "partOf(object, 0, 2)"), isBare ? "{" + gradient + "}" : gradient};
        } else if (type->is(TypeKind::Struct)) {
            std::vector<std::string> fields;
            for (const Field& field : type->fields) {
                parts.push_back(fromPython(
                    field.type, fmt::format("partOf(object, {}, {}, \"{}\")", parts.size(), count, field.name)));
                fields.push_back(field.name.str());
            }
            line(fmt::format(
                R"(module.attr("{0}") = py::module_::import("collections").attr("namedtuple")("{0}", "{1}", py::arg("rename") = true);)",
                name, join(fields, " ")));
        } else if (type->is(TypeKind::Array)) {
            if (type->element->is(TypeKind::Vector)) lines.push_back(flatMatrix(type));
            lines.push_back(fmt::format("{} items;\n    for (size_t at = 0; at < {}; ++at) items[at] = {};", name,
                                        count,
                                        fromPython(type->element, fmt::format("partOf(object, at, {})", count))));
        } else {
            for (size_t index = 0; index < count; ++index)
                parts.push_back(fromPython(type->element, fmt::format("partOf(object, {}, {})", index, count)));
        }
        lines.push_back(type->is(TypeKind::Array) ? "return items;"
                                                  : fmt::format("return {{{}}};", join(parts, ",\n            ")));
        dialect_.prelude(
            fmt::format("static {} {}(py::handle object) {{\n    {}\n}}", name, function, join(lines, "\n    ")));
    }

    /// A matrix may also come as one sequence of all its rows.
    std::string flatMatrix(const Type* type) {
        const uint32_t total = type->count * type->element->count;
        const Type* flat = output_.module.arrayType(type->element->element, total);
        // A row with padding is not its components alone.
        if (type->element->count == 3 && type->element->scalar == ScalarKind::Half) return {};
        dialect_.defineBitCast();
        return fmt::format("if (py::len(object) == {}) return bit_cast<{}>({});", total, dialect_.typeName(type),
                           fromPython(flat, "object"));
    }

    std::string toPython(const Type* type, const std::string& value) {
        if (type->partCount() == 0)
            return type->is(TypeKind::Scalar) && type->scalar == ScalarKind::Half ? "float(" + value + ")" : value;
        std::vector<std::string> items;
        for (size_t index = 0; index < type->partCount(); ++index) {
            const std::string part = type->is(TypeKind::Array)    ? fmt::format("[{}]", index)
                                     : type->is(TypeKind::Struct) ? "." + dialect_.fieldName(type, index)
                                                                  : std::string{'.', "xyzw"[index]};
            items.push_back(toPython(type->part(index), value + part));
        }
        return fmt::format("py::make_tuple({})", join(items));
    }

    CppDialect& dialect_;
    Output& output_;
};

}  // namespace

void declareTorchHelpers(CppDialect& dialect, std::string_view code) {
    if (code.starts_with("viewOf<")) dialect.prelude(viewOf);
    if (code.find("scalarTypeOf<") == std::string_view::npos) return;
    dialect.output.require("#include <cuda_fp16.h>");
    dialect.prelude(scalarTypeOf);
}

MappedText pythonModule(CppDialect& dialect, const std::vector<PythonFunction>& functions) {
    Bindings bindings(dialect);
    for (const PythonFunction& function : functions) bindings.add(function);
    MappedText text;
    text.addLine("\nPYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {");
    text.append(bindings.body);
    text.addLine("}");
    return text;
}

}  // namespace slanglens::emit
