// CUDA's atomics, waves and barriers.
#include <array>

#include "emit/cuda/cuda.h"

namespace slanglens::emit {

using namespace ir;

Text CudaDialect::atomic(const Inst* inst) {
    static constexpr std::array<std::string_view, 9> names{"Exch", "CAS", "Add", "Add", "Min",
                                                           "Max",  "And", "Or",  "Xor"};
    const Type* type = inst->operand(0)->type->element;
    const std::string pointer = value(inst->operand(0)).text;
    if (inst->op <= Op::AtomicStore)
        return fmt::format("*(volatile {}*){}{}", typeName(type), pointer,
                           inst->op == Op::AtomicStore ? " = " + operand(inst, 1) : "");
    const ScalarKind kind = inst->type->scalar;
    const bool isOrdered = inst->op == Op::AtomicMin || inst->op == Op::AtomicMax;
    if (isFloat(kind) && (isOrdered || inst->op == Op::AtomicCompareExchange))
        return output.refuse("this atomic operation on a float");
    // The overloads are for `long long`, which `int64_t` need not be.
    const std::string word = isInteger(kind) && bitWidth(kind) == 64
                                 ? (isOrdered && isSignedInteger(kind) ? "long long" : "unsigned long long")
                                 : "";
    std::vector<std::string> arguments{word.empty() ? pointer : fmt::format("({}*){}", word, pointer)};
    for (const Inst* item : inst->operands().subspan(1))
        arguments.push_back(inst->op == Op::AtomicSubtract ? "-" + value(item).primary() : value(item).text);
    const std::string text =
        fmt::format("atomic{}({})", names[static_cast<size_t>(inst->op) - static_cast<size_t>(Op::AtomicExchange)],
                    join(arguments));
    return word.empty() ? text : fmt::format("{}({})", typeName(inst->type), text);
}

Text CudaDialect::wave(const Inst* inst) {
    output.helper(
        "inline __device__ uint32_t laneIndex() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + "
        "threadIdx.x) % warpSize; }");
    switch (inst->op) {
    case Op::WaveLaneIndex: return {"laneIndex()"};
    case Op::WaveLaneCount: return {"uint32_t(warpSize)"};
    case Op::WaveIsFirstLane: return {"(laneIndex() + 1 == __ffs(__activemask()))"};
    case Op::WaveBallot: return spell("uint4{__ballot_sync(__activemask(), $0), 0u, 0u, 0u}", inst);
    case Op::WaveReadFirst: return spell("$TR(__shfl_sync(__activemask(), $0, __ffs(__activemask()) - 1))", inst);
    case Op::WaveReadLane: return spell("$TR(__shfl_sync(__activemask(), $0, $1))", inst);
    case Op::QuadReadLane: return spell("$TR(__shfl_sync(__activemask(), $0, $1, 4))", inst);
    case Op::QuadSwap:
        return spell(fmt::format("$TR(__shfl_xor_sync(__activemask(), $0, {}))", inst->immediate + 1), inst);
    case Op::WaveAllEqual:
        output.helper(
            "template <typename T>\n__device__ bool waveAllEqual(T x) {\n    const uint32_t active = __activemask();\n "
            "   bool same = true;\n"
            "    for (size_t at = 0; at < sizeof x; ++at) {\n        const int byte = reinterpret_cast<const "
            "char*>(&x)[at];\n"
            "        same &= __shfl_sync(active, byte, __ffs(active) - 1) == byte;\n    }\n    return "
            "__all_sync(active, same);\n}");
        return spell("waveAllEqual", inst);
    default: break;
    }
    static constexpr std::array<std::array<std::string_view, 2>, 7> operations{{{"Sum", "total + x"},
                                                                                {"Product", "total * x"},
                                                                                {"Min", "x < total ? x : total"},
                                                                                {"Max", "total < x ? x : total"},
                                                                                {"And", "total & x"},
                                                                                {"Or", "total | x"},
                                                                                {"Xor", "total ^ x"}}};
    const auto& [name, step] = operations.at(static_cast<size_t>(inst->immediate));
    const bool isPrefix = inst->op == Op::WavePrefix;
    const std::string_view start = name == "Min" || name == "Max" ? "own"
                                   : name == "Product"            ? "T(1)"
                                   : name == "And"                ? "T(-1)"
                                                                  : "T(0)";
    const std::string function = fmt::format("wave{}{}", isPrefix ? "Prefix" : "", name);
    output.helper(
        fmt::format("template <typename T>\n__device__ T {}(T own) {{\n    const uint32_t active = __activemask();\n   "
                    " T total = {};\n"
                    "    for (uint32_t rest = active; rest != 0; rest &= rest - 1) {{\n        const T x = "
                    "__shfl_sync(active, own, __ffs(rest) - 1);\n"
                    "        {}total = {};\n    }}\n    return total;\n}}",
                    function, start, isPrefix ? "if (__ffs(rest) <= laneIndex()) " : "", step));
    return spell(function, inst);
}

Text CudaDialect::operation(const Inst* inst) {
    if (inst->op >= Op::WaveLaneIndex && inst->op <= Op::QuadSwap) return wave(inst);
    if (inst->op >= Op::TextureSample && inst->op <= Op::TextureSamples) return texture(inst);
    if (inst->op != Op::Barrier) return CppDialect::operation(inst);
    if ((inst->immediate & barrierSync) != 0)
        return {(inst->immediate & barrierWave) != 0 ? "__syncwarp()" : "__syncthreads()"};
    return {(inst->immediate & barrierDeviceMemory) != 0 ? "__threadfence()" : "__threadfence_block()"};
}

}  // namespace slanglens::emit
