// GLSL's barriers, atomic operations and subgroup functions.
#include "bounds.slangh"

#define NO_TARGET { __target_switch {} }

/// Waits for all threads of the group, and for their accesses to `shared` memory.
void barrier() { GroupMemoryBarrierWithGroupSync(); }
#define FENCE(name, other) void name() { other(); }
/// Waits until all of this thread's memory accesses are complete.
FENCE(memoryBarrier, AllMemoryBarrier) FENCE(groupMemoryBarrier, AllMemoryBarrier)
/// Waits until this thread's accesses to `shared` memory are complete.
FENCE(memoryBarrierShared, GroupMemoryBarrier)
/// Waits until this thread's accesses to buffers and images are complete.
FENCE(memoryBarrierBuffer, DeviceMemoryBarrier) FENCE(memoryBarrierImage, DeviceMemoryBarrier)
/// Waits until this thread's accesses to atomic counters are complete.
FENCE(memoryBarrierAtomicCounter, DeviceMemoryBarrier)
/// Waits for the lanes of the subgroup, and for their memory accesses.
FENCE(subgroupBarrier, AllMemoryBarrierWithWaveSync)
/// Orders this lane's memory accesses for the others.
FENCE(subgroupMemoryBarrier, AllMemoryBarrier) FENCE(subgroupMemoryBarrierShared, GroupMemoryBarrier)
/// Orders this lane's accesses to buffers and images for the others.
FENCE(subgroupMemoryBarrierBuffer, DeviceMemoryBarrier) FENCE(subgroupMemoryBarrierImage, DeviceMemoryBarrier)

#define ATOMIC(T, Name) T atomic##Name(__ref T mem, T data) { return __atomic##Name(mem, data); }
#define INTEGERS(DECLARE, ...) \
    DECLARE(int, __VA_ARGS__) DECLARE(uint, __VA_ARGS__) DECLARE(int64_t, __VA_ARGS__) DECLARE(uint64_t, __VA_ARGS__)
#define NUMBERS(Name) INTEGERS(ATOMIC, Name) ATOMIC(half, Name) ATOMIC(float, Name) ATOMIC(double, Name)
#define SWAP(T, name) T name(__ref T mem, T compare, T data) { return __atomicCompareExchange(mem, compare, data); }
/// Changes `mem` atomically, and gives its old value.
NUMBERS(Add) NUMBERS(Min) NUMBERS(Max) NUMBERS(Exchange) INTEGERS(ATOMIC, And) INTEGERS(ATOMIC, Or) INTEGERS(ATOMIC, Xor)
/// Replaces `mem` if it equals `compare`, atomically, and gives its old value.
INTEGERS(SWAP, atomicCompSwap)

/// A counter in a buffer that `layout(binding, offset)` places.
struct atomic_uint {}
#define COUNTER(Name, ...) uint atomicCounter##Name(atomic_uint counter __VA_ARGS__) NO_TARGET
#define COUNTER_BY(Name) COUNTER(Name, , uint data)
/// Reads or changes an atomic counter. It is checked, but cannot be compiled.
COUNTER(, ) COUNTER(Increment, ) COUNTER(Decrement, ) COUNTER(CompSwap, , uint compare, uint data)
/// Changes an atomic counter. It is checked, but cannot be compiled.
COUNTER_BY(Add) COUNTER_BY(Subtract) COUNTER_BY(Min) COUNTER_BY(Max)
/// Changes an atomic counter. It is checked, but cannot be compiled.
COUNTER_BY(And) COUNTER_BY(Or) COUNTER_BY(Xor) COUNTER_BY(Exchange)

/// Whether this is the active lane with the lowest index.
bool subgroupElect() { return WaveIsFirstLane(); }
/// Whether the value is true in every active lane.
bool subgroupAll(bool value) { return WaveActiveAllTrue(value); }
/// Whether the value is true in some active lane.
bool subgroupAny(bool value) { return WaveActiveAnyTrue(value); }
/// Whether the value is true in every active lane.
bool allInvocations(bool value) { return WaveActiveAllTrue(value); }
/// Whether the value is true in some active lane.
bool anyInvocation(bool value) { return WaveActiveAnyTrue(value); }
/// Whether all active lanes have the same value.
bool allInvocationsEqual(bool value) { return WaveActiveAllEqual(value); }

/// The mask of the active lanes in which the value is true.
uint4 subgroupBallot(bool value) { return WaveActiveBallot(value); }
/// Whether the mask has this lane.
bool subgroupInverseBallot(uint4 value) { return __hasLane(value, WaveGetLaneIndex()); }
/// Whether the mask has that lane.
bool subgroupBallotBitExtract(uint4 value, uint index) { return __hasLane(value, index); }
/// The number of lanes in the mask.
uint subgroupBallotBitCount(uint4 value) { return _WaveCountBits(value & __lanesBelow(WaveGetLaneCount())); }
/// The number of lanes in the mask, up to this one.
uint subgroupBallotInclusiveBitCount(uint4 value) { return _WaveCountBits(value & WaveGetLaneLeMask()); }
/// The number of lanes in the mask, before this one.
uint subgroupBallotExclusiveBitCount(uint4 value) { return _WaveCountBits(value & WaveGetLaneLtMask()); }
/// The first lane in the mask.
uint subgroupBallotFindLSB(uint4 value) {
    uint4 lanes = firstbitlow(value) | uint4(0, 32, 64, 96);
    return min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));
}
/// The last lane in the mask.
uint subgroupBallotFindMSB(uint4 value) {
    int4 lanes = int4(firstbithigh(value & __lanesBelow(WaveGetLaneCount())) | uint4(0, 32, 64, 96));
    return uint(max(max(lanes.x, lanes.y), max(lanes.z, lanes.w)));
}

// For a scalar and for a vector `value`. The further parameters start with a comma.
#define ANSWER(Scalar, Vector, name, bound, result, ...) \
    Scalar name<T : bound>(T value __VA_ARGS__) { return result; } \
    Vector name<T : bound, let N : int>(V value __VA_ARGS__) { return result; }
#define V vector<T, N>
#define ACROSS(name, ...) ANSWER(T, V, name, __VA_ARGS__)
#define FROM_LANE(name, lane, ...) ACROSS(name, SCALAR, WaveReadLaneAt(value, int(lane)), , __VA_ARGS__)

/// Whether all active lanes have the same value.
ANSWER(bool, bool, subgroupAllEqual, SCALAR, WaveActiveAllEqual(value), )
/// The mask of the active lanes that have the same value as this one.
ANSWER(uint4, uint4, subgroupPartitionNV, SCALAR, WaveMatch(value), )
/// The value in the first active lane.
ACROSS(subgroupBroadcastFirst, SCALAR, WaveReadLaneFirst(value), )
/// The value in another lane.
FROM_LANE(subgroupBroadcast, id, uint id) FROM_LANE(subgroupShuffle, id, uint id)
/// The value in the lane whose index differs from this one's in the bits of `mask`.
FROM_LANE(subgroupShuffleXor, WaveGetLaneIndex() ^ mask, uint mask)
/// The value in the lane `delta` before this one.
FROM_LANE(subgroupShuffleUp, WaveGetLaneIndex() - delta, uint delta)
/// The value in the lane `delta` after this one.
FROM_LANE(subgroupShuffleDown, WaveGetLaneIndex() + delta, uint delta)
/// The value in the lane `delta` further on, wrapping around the subgroup.
ACROSS(subgroupRotate, SCALAR, WaveRotate(value, delta), , uint delta)
/// The value in the lane `delta` further on, wrapping around a cluster.
ACROSS(subgroupClusteredRotate, SCALAR, WaveClusteredRotate(value, delta, clusterSize), , uint delta, uint clusterSize)
/// The value in one of the four lanes of this quad.
ACROSS(subgroupQuadBroadcast, SCALAR, QuadReadLaneAt(value, id), , uint id)
/// The value in the other lane of this quad's row.
ACROSS(subgroupQuadSwapHorizontal, SCALAR, QuadReadAcrossX(value), )
/// The value in the other lane of this quad's column.
ACROSS(subgroupQuadSwapVertical, SCALAR, QuadReadAcrossY(value), )
/// The value in the opposite corner of this quad.
ACROSS(subgroupQuadSwapDiagonal, SCALAR, QuadReadAcrossDiagonal(value), )

internal uint4 __clusterMask(uint size) {
    uint first = WaveGetLaneIndex() & ~(size - 1);
    return __lanesBelow(first + size) & ~__lanesBelow(first);
}

// `withOwn` is the result for the earlier lanes and this one.
#define REDUCTIONS(Name, Other, bound, withOwn) \
    ACROSS(subgroup##Name, bound, WaveActive##Other(value), ) \
    ACROSS(subgroupInclusive##Name, bound, withOwn, ) \
    ACROSS(subgroupExclusive##Name, bound, WavePrefix##Other(value), ) \
    ACROSS(subgroupClustered##Name, bound, WaveMulti##Other(value, __clusterMask(clusterSize)), , uint clusterSize) \
    ACROSS(subgroupPartitioned##Name##NV, bound, WaveMulti##Other(value, ballot), , uint4 ballot) \
    ACROSS(subgroupPartitionedInclusive##Name##NV, bound, WaveMultiPrefixInclusive##Other(value, ballot), , uint4 ballot) \
    ACROSS(subgroupPartitionedExclusive##Name##NV, bound, WaveMultiPrefix##Other(value, ballot), , uint4 ballot)
internal T __lesser<T : NUMBER>(T a, T b) { return b < a ? b : a; }
internal V __lesser<T : NUMBER, let N : int>(V a, V b) { return select(b < a, b, a); }
internal T __greater<T : NUMBER>(T a, T b) { return a < b ? b : a; }
internal V __greater<T : NUMBER, let N : int>(V a, V b) { return select(a < b, b, a); }

/// The sum over lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Add, Sum, NUMBER, WavePrefixSum(value) + value)
/// The product over lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Mul, Product, NUMBER, WavePrefixProduct(value) * value)
/// The least value of lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Min, Min, NUMBER, __lesser(WavePrefixMin(value), value))
/// The greatest value of lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Max, Max, NUMBER, __greater(WavePrefixMax(value), value))
/// The bitwise and over lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(And, BitAnd, LOGICAL, WavePrefixBitAnd(value) & value)
/// The bitwise or over lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Or, BitOr, LOGICAL, WavePrefixBitOr(value) | value)
/// The exclusive or over lanes: all active ones, those up to or before this one, a cluster, or a partition.
REDUCTIONS(Xor, BitXor, LOGICAL, WavePrefixBitXor(value) ^ value)
