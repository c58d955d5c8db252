// What the steps do. The comments name the fields of `Step` that each kernel takes.
#pragma once

#include <bit>

#include "interp/code.h"

namespace slanglens::interp {

/// Tests lower it, to reach the kernels that other processors get.
inline uint32_t mostVectorBits = 512;

/// `out = op(a, b)` in vector instructions, or null when there is no such kernel. `result` matters to Convert only.
Kernel wideKernel(ir::Op op, ScalarKind kind, ScalarKind result);

/// For `float`s, and a long `out`. Each rounds twice.
struct ProductKernels {
    Kernel plus;   ///< `a * b + c`
    Kernel minus;  ///< `a * b - c`
    Kernel from;   ///< `c - a * b`
};
const ProductKernels& productKernels();

/// Where there are two, the second is for wide scalars.
using KernelPair = std::array<Kernel, 2>;

struct MoveKernels {
    /// `out = a`, for a scalar of `x` rows.
    Kernel copy;
    /// `y` to each lane of `x` rows from `out`.
    Kernel fill;
    /// `out = a` in the active lanes.
    KernelPair blend;
    /// `out = a ? b : c`.
    KernelPair select;
    /// `out = a + b * x`, or `badOffset` unless `b < y`. `z` says that it indexes an array, and not a buffer.
    Kernel index;
    /// `out` from the row that is `b` after `a`.
    KernelPair loadRow;
    /// `c` to the row that is `b` after `out`.
    KernelPair storeRow;
    /// `kernels::load` and `kernels::store` of four bytes.
    Kernel loadWord;
    Kernel storeWord;
    /// `out = a`, with zero for `unwrittenWord`. Unless `x` is 0, that warns of the variable `Code::texts[x]`.
    Kernel checkWritten;
};
const MoveKernels& moveKernels();

/// With checks, a local array starts with this in each word: a signalling NaN, which no arithmetic gives.
inline constexpr uint32_t unwrittenWord = 0x7FA5C3E1;

/// Threads that are not active wait in the mask `y`. Each of these goes to step `x` when no thread is left active, and
/// counts the `z` instructions before it. Where there are two, the second takes the opposite of the condition `a`.
struct FlowKernels {
    /// The active and the waiting change places.
    Kernel swap;
    /// The waiting become active too.
    Kernel join;
    /// The active wait too.
    Kernel leave;
    /// Those for which `a` holds do.
    KernelPair leaveIf;
    /// Always goes to `x`. The detail is the loop, if it has a bound.
    Kernel repeat;
    /// The active go on only as helpers of their quads.
    Kernel discard;
    Kernel finish;
};
const FlowKernels& flowKernels();

/// In the `z` of an access, beside its size in bytes.
inline constexpr uint32_t throughPointer = 0x100;

/// An operation and the kinds that it works on, for the `x` of a step.
struct Operation {
    ir::Op op;
    ScalarKind kind;
    ScalarKind second = kind;
    ScalarKind result = kind;
};

/// The sum of two `float`s, `int`s or `uint`s. Gradients are made of these, in atomics and in waves.
inline uint32_t addWord(ScalarKind kind, uint32_t first, uint32_t second) {
    return kind == ScalarKind::Float
               ? std::bit_cast<uint32_t>(std::bit_cast<float>(first) + std::bit_cast<float>(second))
               : first + second;
}

enum class Query : uint8_t { Length, Counter, Descriptor };

/// The places in `Detail::operands` of a texture instruction's rows. Those that it lacks are empty.
enum TextureSlot : uint8_t {
    slotHandles,  ///< the texture and the sampler
    slotCoordinate,
    slotLevel,
    slotGradientX,
    slotGradientY,
    slotBias,
    slotMinLevel,
    slotReference,
    slotOffset,
    slotOffsets,
    slotSample,
    slotTexel,
    textureSlotCount,
};

/// These go thread by thread.
namespace kernels {

/// `out = op(a, b)` by `ir::evaluate`, for the Operation `x`.
const Step* evaluate(const Step* step, Machine& machine);
/// `out[lane] = a[(lane & ~x) ^ y]` within each quad, in `z` rows.
const Step* permute(const Step* step, Machine& machine);
/// One component of the wave Operation `x`, whose immediate is `y`.
const Step* wave(const Step* step, Machine& machine);
/// `x` holds its flags.
const Step* barrier(const Step* step, Machine& machine);
const Step* print(const Step* step, Machine& machine);
/// `out` from `a` and `b`, by the detail's code for C. `x` has the kinds.
const Step* callCFunction(const Step* step, Machine& machine);
/// Shows the detail's operands, of which the last is its own value. With `x`, the observer may change that one.
const Step* observe(const Step* step, Machine& machine);
/// Ends the run, because it cannot do `Code::texts[x]`.
const Step* stop(const Step* step, Machine& machine);

/// `out` from, or `c` to, the `z` bytes at `b + y` in the resource `a`, which is also `x` when that is not 0.
const Step* load(const Step* step, Machine& machine);
const Step* store(const Step* step, Machine& machine);
/// Likewise, but `x` is the Operation, and a compared value is the detail's operand.
const Step* atomic(const Step* step, Machine& machine);
/// In a call: the offset `out` of element `b` of the buffer `a`, which may be given in part.
const Step* findElement(const Step* step, Machine& machine);
/// The Query `x` of the resource or the descriptor `a`. A length counts in units of `y` bytes.
const Step* query(const Step* step, Machine& machine);
/// `x` is the channel of a gather.
const Step* texture(const Step* step, Machine& machine);

}  // namespace kernels

}  // namespace slanglens::interp
