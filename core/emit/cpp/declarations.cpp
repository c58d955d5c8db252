// C++'s types and signatures, and the function that runs an entry point over its groups.
#include <algorithm>

#include "emit/cpp/cpp.h"
#include "layout/type_layout.h"
#include "legalize/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view reservedWords =
    "main and or not xor compl bitand bitor operator new delete private protected virtual friend mutable explicit try "
    "catch throw constexpr decltype nullptr register "
    "export alignas alignof asm concept requires noexcept typeid static_assert thread_local size_t std Array Buffer "
    "bit_cast component select splat convert shuffle "
    "abs min max sign fmod printf memcpy signbit y0 y1 yn j0 j1 jn gamma div time clock index read write NULL NAN "
    "INFINITY EOF errno assert erf erfc cbrt hypot "
    "ldexp frexp modf remainder log10 log1p expm1 fma nan finite logb drem significand copysign stdin stdout stderr "
    "remove rename rand random exit free "
    "magnitude smaller larger countBits reverseBits firstBitLow firstBitHigh Uniforms ComputeVaryingInput varying "
    "entryPointParams globalParameters groupId threadId threadIdx blockIdx blockDim gridDim warpSize norm rsqrt "
    "saturate torch at";

bool isVarying(const Inst* parameter) {
    const Type* type = parameter->direction == Direction::In ? parameter->type : parameter->type->element;
    const auto hasSemantic = [](const Field& field) {
        return findAnnotation(field.annotations, "semantic") != nullptr;
    };
    return parameter->annotation("uniform") == nullptr &&
           (parameter->annotation("semantic") != nullptr ||
            std::any_of(type->fields.begin(), type->fields.end(), hasSemantic));
}

bool isTable(const Inst* global) {
    return global->annotation("const") != nullptr && global->type->space == AddressSpace::Private &&
           global->operandCount() > 0;
}

}  // namespace

CppDialect::CppDialect(Module& module, Diagnostics& diagnostics, std::string_view language)
    : Dialect(module, diagnostics, language, reservedWords) {
    output.require("#include <math.h>");
    output.require("#include <stdint.h>");
    for (const Function* root : module.roots) {
        // The host calls the wrapper by the entry point's name.
        if (root->stage) output.nameOf(&root->stage, root->name.text());
        if (root->stage) output.nameOf(root, root->name.str() + "_thread");
    }
}

void CppDialect::defineVector(const Type* type, const std::string& name, uint32_t alignment) {
    const std::string aligned = alignment > 0 ? fmt::format("alignas({}) ", alignment) : "";
    output.helper(fmt::format("struct {}{} {{ {} {}; }};", aligned, name, typeName(type->element),
                              std::string_view("x, y, z, w").substr(0, 3 * type->count - 2)));
}

std::string CppDialect::vectorName(const Type* type) {
    defineVector(type, toString(type), 0);
    return toString(type);
}

std::string CppDialect::opaqueTypeName(const Type* type) {
    if (layout::isParameterGroup(type)) return typeName(type->element) + "*";
    if (type->is(OpaqueKind::Atomic) || type->is(OpaqueKind::DescriptorHandle)) return typeName(type->element);
    // The host's own objects, which only its code looks into.
    if (!layout::isStructuredBuffer(type) && !layout::isByteAddressBuffer(type))
        return legalize::isResource(type) ? "void*" : output.refuse(fmt::format("a value of type {}", toString(type)));
    output.helper("template <typename T>\nstruct Buffer {\n    T* data;\n    size_t count;\n};");
    return fmt::format("Buffer<{}>", layout::isByteAddressBuffer(type) ? "uint8_t" : typeName(type->element));
}

std::string CppDialect::typeName(const Type* type) {
    switch (type->kind) {
    case TypeKind::String: return "const char*";
    case TypeKind::Struct: return structName(type);
    case TypeKind::Opaque: return opaqueTypeName(type);
    case TypeKind::Pointer: return typeName(type->element) + "*";
    case TypeKind::Vector:
        return type->count <= 4 ? vectorName(type) : output.refuse("a vector of more than four components");
    case TypeKind::Array: {
        const std::string_view qualifier = helperPrefix() == "inline" ? "" : "__host__ __device__ ";
        output.helper(
            fmt::format("template <typename T, int N>\nstruct Array {{\n    T items[N];\n    {0}T& operator[](size_t "
                        "at) {{ return items[at]; }}\n"
                        "    {0}const T& operator[](size_t at) const {{ return items[at]; }}\n}};",
                        qualifier));
        return fmt::format("Array<{}, {}>", typeName(type->element),
                           type->count == unsized ? 1 : std::max(type->count, 1U));
    }
    default: break;
    }
    if (type->is(TypeKind::Scalar) && type->scalar == ScalarKind::Half) return halfName();
    return type == output.module.uintType() ? "uint32_t" : toString(type);
}

void CppDialect::declareGlobal(const Inst* global) {
    if (isTable(global))
        output.declare(
            fmt::format("static const {} = {};", declarator(global->type->element, nameOf(global)), operand(global, 0)),
            output.range);
}

std::string CppDialect::passedGlobal(const Inst* global) {
    if (isTable(global)) return {};
    return typeName(global->type->element) + (global->type->space == AddressSpace::Uniform ? " " : "& ") +
           nameOf(global);
}

std::string CppDialect::parameter(const Inst* parameter) {
    return parameter->direction == Direction::In ? declarator(parameter->type, nameOf(parameter))
                                                 : typeName(parameter->type->element) + "& " + nameOf(parameter);
}

std::string CppDialect::signature(const Function* function, std::vector<std::string> parameters) {
    if (function->stage && *function->stage != Stage::Compute)
        output.refuse(fmt::format("the {} stage", stageName(*function->stage)));
    for (const Inst* global : function->stage ? globalsOf(function) : std::vector<const Inst*>())
        parameters.push_back(passedGlobal(global));
    const std::vector<Function*>& roots = output.module.roots;
    const bool isExported = function->body == nullptr ||
                            (!function->stage && std::find(roots.begin(), roots.end(), function) != roots.end());
    return fmt::format("{}{} {}({})", isExported ? "" : "static ", typeName(function->result), functionName(function),
                       join(parameters));
}

std::string CppDialect::systemValue(const Annotations* annotations, const Type* type, const Position& position) {
    std::vector<std::string> parts;
    for (const Field& field : type->fields) parts.push_back(systemValue(&field.annotations, field.type, position));
    const std::string semantic =
        lowered(annotations != nullptr ? argumentText(findAnnotation(*annotations, "semantic")) : "");
    for (size_t axis = 0; type->isNumeric() && axis < std::min(std::max(type->count, 1U), 3U); ++axis) {
        std::string pattern = "{0}.{3} * {2}.{3} + {1}.{3}";
        if (semantic == "sv_groupid")
            pattern = "{0}.{3}";
        else if (semantic == "sv_groupthreadid")
            pattern = "{1}.{3}";
        else if (semantic == "sv_groupindex")
            pattern = "({1}.z * {2}.y + {1}.y) * {2}.x + {1}.x";
        else if (semantic != "sv_dispatchthreadid")
            return output.refuse(fmt::format("an input with the semantic '{}'", semantic));
        const std::string text =
            fmt::format(fmt::runtime(pattern), position.group, position.thread, position.size, "xyz"[axis]);
        parts.push_back(type->scalar == ScalarKind::UInt32
                            ? text
                            : fmt::format("{}({})", typeName(output.module.scalarType(type->scalar)), text));
    }
    return type->is(TypeKind::Scalar) ? parts[0] : fmt::format("{}{{{}}}", typeName(type), join(parts));
}

std::vector<std::string> CppDialect::uniformParameters(const Function* entry) {
    std::vector<std::string> declarations;
    for (const Inst* parameter : entry->parameters) {
        if (!isVarying(parameter))
            declarations.push_back(declarator(
                parameter->direction == Direction::In ? parameter->type : parameter->type->element, nameOf(parameter)));
    }
    return declarations;
}

std::vector<std::string> CppDialect::callEntry(const Function* entry, const Position& position,
                                               std::string_view uniformPrefix) {
    std::vector<std::string> lines;
    std::vector<std::string> arguments;
    for (const Inst* parameter : entry->parameters) {
        const Type* type = parameter->direction == Direction::In ? parameter->type : parameter->type->element;
        if (isVarying(parameter))
            lines.push_back(local(type, nameOf(parameter), systemValue(parameter->annotations, type, position), true) +
                            ";");
        arguments.push_back(fmt::format("{}{}", isVarying(parameter) ? "" : uniformPrefix, nameOf(parameter)));
    }
    for (const Inst* global : globalsOf(entry)) {
        if (passedGlobal(global).empty()) continue;
        if (global->type->space == AddressSpace::Private) {
            lines.push_back(local(global->type->element, nameOf(global),
                                  global->operandCount() > 0 ? operand(global, 0) : "{}", true) +
                            ";");
        }
        arguments.push_back(nameOf(global));
    }
    lines.push_back(fmt::format("{}({});", functionName(entry), join(arguments)));
    return lines;
}

/// The interface is slangc's for its `cpp` target. A group's threads run one after another.
std::string CppDialect::epilogue(const Function* function) {
    if (!function->stage) return {};
    const std::string triple = typeName(output.module.vectorType(ScalarKind::UInt32, 3));
    output.helper(fmt::format("struct ComputeVaryingInput {{ {} startGroupID, endGroupID; }};", triple));
    const std::vector<std::string> uniforms = uniformParameters(function);
    std::string text =
        fmt::format("extern \"C\" void {}(ComputeVaryingInput* varying, void*{}, void* globalParameters) {{\n",
                    output.nameOf(&function->stage, {}), uniforms.empty() ? "" : " entryPointParams");
    if (!uniforms.empty()) text += fmt::format("    struct Uniforms {{ {}; }};\n", join(uniforms, "; "));
    for (const Inst* global : globalsOf(function)) {
        const Type* type = global->type->element;
        if (global->type->space == AddressSpace::Workgroup)
            text += fmt::format("    static thread_local {};\n", declarator(type, nameOf(global)));
        if (global->type->space != AddressSpace::Uniform) continue;
        const std::string given = layout::isParameterGroup(type)
                                      ? fmt::format("static_cast<{}>(globalParameters)", typeName(type))
                                  : global->operandCount() > 0 ? operand(global, 0)
                                                               : "{}";
        text += fmt::format("    {} = {};\n", declarator(type, nameOf(global)), given);
    }
    const std::string size = locals.scope.claim("groupSize");
    text += fmt::format("    const {0} {1}{{{2}}};\n    {0} groupId, threadId;\n", triple, size,
                        join(groupSize(output, function, false)));
    for (const char axis : {'z', 'y', 'x'})
        text += fmt::format(
            "    for (groupId.{0} = varying->startGroupID.{0}; groupId.{0} < varying->endGroupID.{0}; ++groupId.{0})\n",
            axis);
    for (const char axis : {'z', 'y', 'x'})
        text += fmt::format("    for (threadId.{0} = 0; threadId.{0} < {1}.{0}; ++threadId.{0}){2}\n", axis, size,
                            axis == 'x' ? " {" : "");
    return text + "        " +
           join(callEntry(function, {"groupId", "threadId", size}, "static_cast<Uniforms*>(entryPointParams)->"),
                "\n        ") +
           "\n    }\n}";
}

}  // namespace slanglens::emit
