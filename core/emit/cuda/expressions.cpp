// CUDA's atomics, waves and barriers.
#include <algorithm>
#include <array>

#include "emit/cuda/cuda.h"
#include "emit/cuda/optix.h"
#include "emit/text/textures.h"
#include "ir/op_table.h"

namespace slanglens::emit {

using namespace ir;

namespace {

bool hasAtomicFunction(Op op, ScalarKind kind) {
    if (isInteger(kind)) return bitWidth(kind) >= 32;
    return op == Op::AtomicAdd || op == Op::AtomicSubtract || (op == Op::AtomicExchange && kind == ScalarKind::Float);
}

Text atomicByCompareAndSwap(CppDialect& dialect, const Inst* inst) {
    const std::string name = dialect.output.nameOf(opName(inst->op).data(), opName(inst->op));
    const uint32_t bits = bitWidth(inst->type->scalar) * std::max(inst->type->count, 1U);
    if (bits != 16 && bits != 32 && bits != 64)
        return dialect.output.refuse(fmt::format("an atomic operation on a {}", toString(inst->type)));
    const std::string type = dialect.typeName(inst->type);
    std::string update(atomicUpdate(inst->op));
    if (inst->type->is(TypeKind::Vector) && inst->op != Op::AtomicExchange) {
        if (inst->op != Op::AtomicAdd) return dialect.output.refuse("this atomic operation on a vector");
        update =
            inst->type->count == 2 ? "old.x + a.x, old.y + a.y" : "old.x + a.x, old.y + a.y, old.z + a.z, old.w + a.w";
    }
    dialect.defineBitCast();
    dialect.prelude(fmt::format(R"(inline __device__ {0} {1}({0}& memory, {0} a, [[maybe_unused]] {0} b = {{}}) {{
    using Word = unsigned {2};
    for (Word seen = *reinterpret_cast<volatile Word*>(&memory);;) {{
        const {0} old = bit_cast<{0}>(seen);
        const Word found = atomicCAS(reinterpret_cast<Word*>(&memory), seen, bit_cast<Word>({0}{3}));
        if (found == seen) return old;
        seen = found;
    }}
}})",
                                type, name,
                                bits == 16   ? "short"
                                : bits == 32 ? "int"
                                             : "long long",
                                inst->type->is(TypeKind::Vector) ? "{" + update + "}" : "(" + update + ")"));
    return dialect.callOnMemory(name, inst);
}

}  // namespace

Text CudaDialect::atomic(const Inst* inst) {
    static constexpr OpTable<isAtomicUpdate> names{
        {Op::AtomicExchange, "Exch"}, {Op::AtomicCompareExchange, "CAS"},
        {Op::AtomicAdd, "Add"},       {Op::AtomicSubtract, "Add"},
        {Op::AtomicMin, "Min"},       {Op::AtomicMax, "Max"},
        {Op::AtomicAnd, "And"},       {Op::AtomicOr, "Or"},
        {Op::AtomicXor, "Xor"},
    };
    const Type* type = inst->operand(0)->type->element;
    const std::string pointer = value(inst->operand(0)).text;
    if (!isAtomicUpdate(inst->op))
        return fmt::format("*(volatile {}*){}{}", typeName(type), pointer,
                           inst->op == Op::AtomicStore ? " = " + operand(inst, 1) : "");
    const ScalarKind kind = inst->type->scalar;
    const bool isOrdered = inst->op == Op::AtomicMin || inst->op == Op::AtomicMax;
    if (inst->type->is(TypeKind::Vector) || !hasAtomicFunction(inst->op, kind))
        return atomicByCompareAndSwap(*this, inst);
    // The overloads are for `long long`, which `int64_t` need not be.
    const std::string word = isInteger(kind) && bitWidth(kind) == 64
                                 ? (isOrdered && isSignedInteger(kind) ? "long long" : "unsigned long long")
                                 : "";
    std::vector<std::string> arguments{word.empty() ? pointer : fmt::format("({}*){}", word, pointer)};
    for (const Inst* item : inst->operands().subspan(1))
        arguments.push_back(inst->op == Op::AtomicSubtract ? "-" + value(item).primary() : value(item).text);
    const std::string text = fmt::format("atomic{}({})", names[inst->op], join(arguments));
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
        prelude(R"(template <typename T>
__device__ bool waveAllEqual(T x) {
    const uint32_t active = __activemask();
    return __all_sync(active, T(__shfl_sync(active, x, __ffs(active) - 1)) == x);
})");
        if (inst->operand(0)->type->is(TypeKind::Vector)) {
            std::vector<std::string> votes = componentsOf(*this, inst->operand(0));
            for (std::string& vote : votes) vote = fmt::format("waveAllEqual({})", vote);
            return fmt::format("bool({})", join(votes, " & "));
        }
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
    const ScalarKind kind = inst->type->scalar;
    std::string start = name == "Product" ? "1" : name == "And" ? "-1" : "0";
    if (name == "Min" || name == "Max") {
        // The first lane of a prefix has no value before it, and gets the one that changes no other.
        const uint64_t highest = ~uint64_t{0} >> (64 - bitWidth(kind) + (isSignedInteger(kind) ? 1 : 0));
        start = isFloat(kind)   ? (name == "Min" ? "INFINITY" : "-INFINITY")
                : name == "Min" ? fmt::format("{:#x}", highest)
                                : fmt::format("~{:#x}ull", highest);
    }
    const std::string function = output.nameOf(&operations.at(static_cast<size_t>(inst->immediate))[isPrefix ? 1 : 0],
                                               fmt::format("wave{}{}", isPrefix ? "Prefix" : "", name));
    prelude(fmt::format(R"(inline __device__ {0} {1}({0} own) {{
    const uint32_t active = __activemask();
    {0} total = {0}({2});
    for (uint32_t rest = active; rest != 0; rest &= rest - 1) {{
        const {0} x = __shfl_sync(active, own, __ffs(rest) - 1);
        {3}total = {4};
    }}
    return total;
}})",
                        typeName(inst->type), function, start, isPrefix ? "if (__ffs(rest) <= laneIndex()) " : "",
                        step));
    return spell(function, inst);
}

Text CudaDialect::operation(const Inst* inst) {
    if (isWave(inst->op)) return wave(inst);
    if (isOnTexture(inst->op)) return cudaTextureOperation(*this, inst);
    if (hasTemplate(inst->op)) declareOptixHelpers(*this, inst->name.text());
    if (inst->op != Op::Barrier) return CppDialect::operation(inst);
    if ((inst->immediate & barrierSync) != 0)
        return {(inst->immediate & barrierWave) != 0 ? "__syncwarp()" : "__syncthreads()"};
    return {(inst->immediate & barrierDeviceMemory) != 0 ? "__threadfence()" : "__threadfence_block()"};
}

}  // namespace slanglens::emit
