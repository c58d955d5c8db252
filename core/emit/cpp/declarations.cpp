// C++'s types and signatures.
#include <algorithm>

#include "emit/cpp/cpp.h"
#include "layout/type_layout.h"
#include "legalize/passes.h"

namespace slanglens::emit {

using namespace ir;

namespace {

constexpr std::string_view reservedWords =
    "main and or not xor compl bitand bitor and_eq or_eq xor_eq not_eq operator new delete private protected virtual "
    "friend mutable explicit try catch throw constexpr consteval constinit decltype nullptr register export alignas "
    "alignof asm concept requires noexcept typeid static_assert thread_local static_cast const_cast dynamic_cast "
    "reinterpret_cast wchar_t co_await co_return co_yield size_t std fmod printf "
    // Macros.
    "NULL NAN INFINITY EOF errno stdin stdout stderr linux unix HUGE_VAL MAXFLOAT M_E M_PI M_PI_2 M_PI_4 M_1_PI M_2_PI "
    "M_2_SQRTPI M_LN2 M_LN10 M_LOG2E M_LOG10E M_SQRT2 M_SQRT1_2 M_PIf M_Ef INT_MIN INT_MAX UINT_MAX SIZE_MAX RAND_MAX "
    "INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX INT32_MIN INT32_MAX UINT32_MAX INT64_MIN INT64_MAX "
    "UINT64_MAX FLT_MIN FLT_MAX FLT_EPSILON DBL_MIN DBL_MAX DBL_EPSILON FP_NAN FP_INFINITE FP_ZERO FP_NORMAL "
    "FP_SUBNORMAL BIG_ENDIAN LITTLE_ENDIAN BYTE_ORDER "
    // The prelude's.
    "Array Buffer CountedBuffer bit_cast componentOf magnitudeOf smallerOf largerOf countBits reverseBits firstBitLow "
    "firstBitHigh ITexture texelAt sampleTexture ThreadGroup currentGroup ComputeVaryingInput "
    "ComputeThreadVaryingInput varying entryPointParams threadIdx blockIdx blockDim gridDim warpSize";

constexpr std::string_view libraryNames =
    "abs min max signbit y0 y1 yn j0 j1 jn gamma lgamma tgamma signgam div time clock index rindex read write erf erfc "
    "cbrt hypot ldexp frexp modf remainder remquo log10 log1p expm1 exp10 fma fdim nan finite logb ilogb drem round "
    "lround nearbyint nextafter scalbn significand copysign isfinite isnormal sincos sinpi cospi rsqrt rcbrt norm "
    "rnorm saturate lerp beta memcpy memset assert remove rename rand random exit abort free malloc alloc select link "
    "sync pause sleep signal system access close open pipe FILE tm ulong ushort dim3 all any ballot torch at c10 py";

constexpr std::string_view bufferType = R"(template <typename T>
struct Buffer {
    T* data;
    size_t count;
    $F T& operator[](size_t at) const { return data[at]; }
};)";

constexpr std::string_view arrayType = R"(template <typename T, int N>
struct Array {
    T items[N];
    $F T& operator[](size_t at) { return items[at]; }
    $F const T& operator[](size_t at) const { return items[at]; }
};)";

bool isTable(const Inst* global) {
    return global->has(Mark::Immutable) && global->type->space == AddressSpace::Private && global->operandCount() > 0;
}

}  // namespace

CppDialect::CppDialect(Module& module, Diagnostics& diagnostics, std::string_view language)
    : Dialect(module, diagnostics, language, reservedWords) {
    output.require("#include <math.h>");
    output.require("#include <stdint.h>");
    output.libraryNames.reserve(libraryNames);
    // The prelude's conversions to vectors.
    for (size_t kind = 0; kind < scalarKindCount; ++kind)
        output.names.reserve(fmt::format("to_{0}2 to_{0}3 to_{0}4", scalarName(static_cast<ScalarKind>(kind))));
    for (const Function* root : module.roots) {
        if (!root->stage || module.target != Target::Cpp) continue;
        // The host calls the functions of `cppExports` by the entry point's name.
        output.nameEntryPoint(root);
        const std::string name = functionName(root);
        output.setName(&root->stage, name);
        output.names.reserve(fmt::format("{0}_Group {0}_Thread", name));
        output.setName(root, output.names.claim(name + "_body"));
    }
    for (const Inst* global : module.globals) {
        if (global->type->space == AddressSpace::Input) output.setName(global, global->name.str());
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

std::string CppDialect::bufferName(const Type* element) {
    prelude(bufferType);
    return fmt::format("Buffer<{}>", pointeeName(element));
}

std::string CppDialect::opaqueTypeName(const Type* type) {
    if (layout::isParameterGroup(type)) return typeName(type->element) + "*";
    if (type->is(OpaqueKind::Atomic) || type->is(OpaqueKind::DescriptorHandle)) return typeName(type->element);
    if (type->is(OpaqueKind::AppendStructuredBuffer) || type->is(OpaqueKind::ConsumeStructuredBuffer)) {
        const std::string elements = bufferName(type->element);
        prelude("template <typename T>\nstruct CountedBuffer : Buffer<T> {\n    Buffer<int> counter;\n};");
        return "Counted" + elements;
    }
    if (layout::isStructuredBuffer(type)) return bufferName(type->element);
    if (layout::isByteAddressBuffer(type)) return bufferName(output.module.uintType());
    if (type->is(OpaqueKind::Texture)) return cppTextureType(*this);
    // The host's own objects, which only its code looks into.
    return legalize::isResource(type) ? "void*" : output.refuse(fmt::format("a value of type {}", toString(type)));
}

std::string CppDialect::typeName(const Type* type) {
    switch (type->kind) {
    case TypeKind::String: return "const char*";
    case TypeKind::Struct: return structName(type);
    case TypeKind::Opaque: return opaqueTypeName(type);
    case TypeKind::Pointer: return pointeeName(type->element) + "*";
    case TypeKind::Vector:
        return type->count <= 4 ? vectorName(type) : output.refuse("a vector of more than four components");
    case TypeKind::Array:
        if (type->count == unsized && layout::holdsResource(type)) return bufferName(type->element);
        prelude(arrayType);
        return fmt::format("Array<{}, {}>", typeName(type->element),
                           type->count == unsized ? 1 : std::max(type->count, 1U));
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
    const bool isValue = global->type->space == AddressSpace::Uniform || global->type->space == AddressSpace::Input;
    return typeName(global->type->element) + (isValue ? " " : "& ") + nameOf(global);
}

std::string CppDialect::privateGlobal(const Inst* global) {
    const Type* type = global->type->element;
    return local(type, nameOf(global), global->operandCount() > 0 ? operand(global, 0) : "{}", true) + ";";
}

std::string CppDialect::parameter(const Inst* parameter) {
    return parameter->direction == Direction::In ? declarator(parameter->type, nameOf(parameter))
                                                 : typeName(parameter->type->element) + "& " + nameOf(parameter);
}

std::string CppDialect::signature(const Function* function, std::vector<std::string> parameters) {
    for (const Inst* global : function->stage ? globalsOf(function) : std::vector<const Inst*>())
        parameters.push_back(passedGlobal(global));
    const std::vector<Function*>& roots = output.module.roots;
    const bool isExported = function->body == nullptr ||
                            (!function->stage && std::find(roots.begin(), roots.end(), function) != roots.end());
    return fmt::format("{}{} {}({})", isExported ? "" : "static ", typeName(function->result), functionName(function),
                       join(parameters));
}

std::string CppDialect::epilogue(const Function* function) {
    return function->stage ? cppExports(*this, function) : "";
}

}  // namespace slanglens::emit
