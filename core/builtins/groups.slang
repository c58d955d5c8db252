// Thread groups and waves: barriers, votes, and where a thread is.
#include "immediates.slangh"

/// Waits until this thread's accesses to `groupshared` memory are complete.
[__op(Barrier, BARRIER_GROUP_MEMORY)] void GroupMemoryBarrier();
/// `GroupMemoryBarrier`, then waits for all threads of the group.
[__op(Barrier, BARRIER_SYNC | BARRIER_GROUP_MEMORY)] void GroupMemoryBarrierWithGroupSync();
/// Waits until this thread's accesses to buffers and textures are complete.
[__op(Barrier, BARRIER_DEVICE_MEMORY)] void DeviceMemoryBarrier();
/// `DeviceMemoryBarrier`, then waits for all threads of the group.
[__op(Barrier, BARRIER_SYNC | BARRIER_DEVICE_MEMORY)] void DeviceMemoryBarrierWithGroupSync();
/// Waits until all of this thread's memory accesses are complete.
[__op(Barrier, BARRIER_GROUP_MEMORY | BARRIER_DEVICE_MEMORY)] void AllMemoryBarrier();
/// `AllMemoryBarrier`, then waits for all threads of the group.
[__op(Barrier, BARRIER_SYNC | BARRIER_GROUP_MEMORY | BARRIER_DEVICE_MEMORY)] void AllMemoryBarrierWithGroupSync();
/// `GroupMemoryBarrier`, then waits for the lanes of the wave.
[__op(Barrier, BARRIER_SYNC | BARRIER_GROUP_MEMORY | BARRIER_WAVE)] void GroupMemoryBarrierWithWaveSync();
/// `AllMemoryBarrier`, then waits for the lanes of the wave.
[__op(Barrier, BARRIER_SYNC | BARRIER_GROUP_MEMORY | BARRIER_DEVICE_MEMORY | BARRIER_WAVE)]
void AllMemoryBarrierWithWaveSync();

[__lowered(systemValue)] internal T __systemValue<T>(constexpr String semantic);

/// The entry point's `[numthreads]`.
[__lowered(workgroupSize)] int3 WorkgroupSize();
/// The number of thread groups in the dispatch.
[__op(GridSize)] uint3 WorkgroupCount() {
    __target_switch {
    case glsl: __intrinsic_asm "(gl_NumWorkGroups)";
    case cuda: __intrinsic_asm "(gridDim)";
    case metal: return __systemValue<uint3>("SV_GroupCount");
    case spirv: return spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) };
    }
}

/// This thread's index in its block, as CUDA's `threadIdx`.
[__op(ThreadInGroup)] uint3 cudaThreadIdx() {
    __target_switch {
    case cuda: __intrinsic_asm "(threadIdx)";
    default: return __systemValue<uint3>("SV_GroupThreadID");
    }
}
/// This block's index in the grid, as CUDA's `blockIdx`.
[__op(GroupInGrid)] uint3 cudaBlockIdx() {
    __target_switch { case cuda: __intrinsic_asm "(blockIdx)"; default: return __systemValue<uint3>("SV_GroupID"); }
}
/// The size of a block, as CUDA's `blockDim`.
[__op(GroupSize)] uint3 cudaBlockDim() {
    __target_switch { case cuda: __intrinsic_asm "(blockDim)"; default: return uint3(WorkgroupSize()); }
}

/// This lane's index in its wave.
[__op(WaveLaneIndex)] uint WaveGetLaneIndex();
/// The number of lanes in a wave.
[__op(WaveLaneCount)] uint WaveGetLaneCount();
/// Whether this is the active lane with the lowest index.
[__op(WaveIsFirstLane)] bool WaveIsFirstLane();
/// The mask of the active lanes in which the condition is true.
[__op(WaveBallot)] uint4 WaveActiveBallot(bool condition);
/// Whether the condition is true in every active lane.
[__op(WaveReduce, WAVE_AND)] bool WaveActiveAllTrue(bool condition);
/// Whether the condition is true in some active lane.
[__op(WaveReduce, WAVE_OR)] bool WaveActiveAnyTrue(bool condition);

/// The number of waves in the thread group.
uint WaveGetNumWaves() {
    __target_switch {
    case spirv: return spirv_asm { OpCapability GroupNonUniform; result:$$uint = OpLoad builtin(NumSubgroups:uint) };
    default:
        uint3 size = uint3(WorkgroupSize());
        return (size.x * size.y * size.z + WaveGetLaneCount() - 1) / WaveGetLaneCount();
    }
}
/// This wave's index in the thread group.
uint WaveGetWaveIndex() {
    __target_switch {
    case spirv: return spirv_asm { OpCapability GroupNonUniform; result:$$uint = OpLoad builtin(SubgroupId:uint) };
    default: return __systemValue<uint>("SV_GroupIndex") / WaveGetLaneCount();
    }
}

internal bool __hasLane(uint4 mask, uint lane) { return (mask[lane / 32] >> lane % 32 & 1u) != 0; }
internal uint4 __lanesBelow(uint lane) {
    uint4 counts = uint4(clamp(int(lane) - int4(0, 32, 64, 96), int4(0), int4(32)));
    return select(counts == 32u, uint4(0xffffffffu), (uint4(1u) << (counts & 31u)) - 1u);
}

/// The mask of this lane alone.
uint4 WaveGetLaneEqMask() { return WaveGetLaneLeMask() & ~WaveGetLaneLtMask(); }
/// The mask of the lanes before this one.
uint4 WaveGetLaneLtMask() { return __lanesBelow(WaveGetLaneIndex()); }
/// The mask of this lane and those before it.
uint4 WaveGetLaneLeMask() { return __lanesBelow(WaveGetLaneIndex() + 1); }
/// The mask of the lanes after this one.
uint4 WaveGetLaneGtMask() { return __lanesBelow(WaveGetLaneCount()) & ~WaveGetLaneLeMask(); }
/// The mask of this lane and those after it.
uint4 WaveGetLaneGeMask() { return __lanesBelow(WaveGetLaneCount()) & ~WaveGetLaneLtMask(); }
/// The mask of the active lanes.
uint4 WaveGetActiveMulti() { return WaveActiveBallot(true); }
/// The mask of the lanes that are running together.
uint4 WaveGetConvergedMulti() { return WaveActiveBallot(true); }

/// The number of lanes in a mask.
uint _WaveCountBits(uint4 value) { return dot(countbits(value), uint4(1u)); }
/// The number of active lanes in which the value is true.
uint WaveActiveCountBits(bool value) {
    __target_switch {
    // A sum would need one more feature of the device.
    case spirv: case glsl: return _WaveCountBits(WaveActiveBallot(value));
    default: return WaveActiveSum(uint(value));
    }
}
/// The number of active lanes before this one in which the value is true.
uint WavePrefixCountBits(bool value) {
    __target_switch {
    case spirv:
        uint4 lanes = WaveActiveBallot(value);
        return spirv_asm { result:$$uint = OpGroupNonUniformBallotBitCount Subgroup ExclusiveScan $lanes };
    case glsl: return _WaveCountBits(WaveActiveBallot(value) & WaveGetLaneLtMask());
    default: return WavePrefixSum(uint(value));
    }
}
/// The number of lanes in the mask, before this one, in which the value is true.
uint WaveMultiPrefixCountBits(bool value, uint4 mask) {
    return _WaveCountBits(WaveActiveBallot(value) & mask & WaveGetLaneLtMask());
}

/// Whether the value is true in some lane of this quad.
bool QuadAny(bool expr) {
    uint row = uint(expr) | QuadReadAcrossX(uint(expr));
    return (row | QuadReadAcrossY(row)) != 0;
}
/// Whether the value is true in all four lanes of this quad.
bool QuadAll(bool expr) { return !QuadAny(!expr); }

/// In a full wave, all lanes call `cooperate` together once for each distinct `input`, and a lane keeps the result for
/// its own. In any other wave, each lane calls `fallback`.
C saturated_cooperation<A : __BuiltinType, B, C>(functype(A, B) -> C cooperate, functype(A, B) -> C fallback,
    A input, B otherArg) {
    if (WaveActiveCountBits(true) != WaveGetLaneCount()) return fallback(input, otherArg);
    C own = __zero<C>();
    bool isServed = false;
    while (!WaveActiveAllTrue(isServed)) {
        int leader = int(WaveActiveMin(isServed ? WaveGetLaneCount() : WaveGetLaneIndex()));
        A common = WaveReadLaneAt(input, leader);
        C result = cooperate(common, otherArg);
        if (common == input || int(WaveGetLaneIndex()) == leader) {
            own = result;
            isServed = true;
        }
    }
    return own;
}

/// A mask of the first 32 lanes.
typealias WaveMask = uint;
/// The mask of the active lanes.
WaveMask WaveGetActiveMask() { return WaveActiveBallot(true).x; }
WaveMask __WaveGetActiveMask() { return WaveGetActiveMask(); }
/// The mask of the lanes that are running together.
WaveMask WaveGetConvergedMask() { return WaveActiveBallot(true).x; }
internal uint4 __wideMask(WaveMask mask) { return uint4(mask, 0u, 0u, 0u); }
internal int __firstLaneOf(WaveMask mask) { return int(firstbitlow(WaveMaskBallot(mask, true))); }
/// `WaveActiveBallot`, among the lanes in the mask.
WaveMask WaveMaskBallot(WaveMask mask, bool condition) { return WaveActiveBallot(condition).x & mask; }
/// `WaveIsFirstLane`, among the lanes in the mask.
bool WaveMaskIsFirstLane(WaveMask mask) { return __firstLaneOf(mask) == int(WaveGetLaneIndex()); }
/// `WaveActiveAllTrue`, among the lanes in the mask.
bool WaveMaskAllTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, !condition) == 0; }
/// `WaveActiveAnyTrue`, among the lanes in the mask.
bool WaveMaskAnyTrue(WaveMask mask, bool condition) { return WaveMaskBallot(mask, condition) != 0; }
/// `WaveActiveCountBits`, among the lanes in the mask.
uint WaveMaskCountBits(WaveMask mask, bool value) { return countbits(WaveMaskBallot(mask, value)); }
/// `WavePrefixCountBits`, among the lanes in the mask.
uint WaveMaskPrefixCountBits(WaveMask mask, bool value) { return WaveMultiPrefixCountBits(value, __wideMask(mask)); }
/// `GroupMemoryBarrierWithWaveSync`, among the lanes in the mask.
void GroupMemoryBarrierWithWaveMaskSync(WaveMask mask) { GroupMemoryBarrierWithWaveSync(); }
/// `AllMemoryBarrierWithWaveSync`, among the lanes in the mask.
void AllMemoryBarrierWithWaveMaskSync(WaveMask mask) { AllMemoryBarrierWithWaveSync(); }

/// The device's clock, with the low half first. In the interpreter, whose runs are repeatable, it stays at zero.
uint2 getRealtimeClock() {
    __target_switch {
    case hlsl: __intrinsic_asm
        "uint2(NvGetSpecial(NV_SPECIALOP_GLOBAL_TIMER_LO), NvGetSpecial(NV_SPECIALOP_GLOBAL_TIMER_HI))";
    case glsl: __requireTargetExtension("GL_EXT_shader_realtime_clock"); __intrinsic_asm "clockRealtime2x32EXT()";
    case cuda: return bit_cast<uint2>(clockARB());
    case spirv: return __readClock(1);
    case interp: return uint2(0u);
    }
}
/// The low half of the device's clock.
uint getRealtimeClockLow() { return getRealtimeClock().x; }
/// The wave's clock, with the low half first.
uint2 clock2x32ARB() {
    __target_switch {
    case glsl: __requireTargetExtension("GL_ARB_shader_clock"); __intrinsic_asm "clock2x32ARB()";
    case spirv: return __readClock(3);
    }
}
/// The wave's clock.
uint64_t clockARB() {
    __target_switch { case cuda: __intrinsic_asm "clock64()"; default: return bit_cast<uint64_t>(clock2x32ARB()); }
}
internal uint2 __readClock(constexpr uint scope) {
    return spirv_asm { OpCapability ShaderClockKHR; OpExtension "SPV_KHR_shader_clock";
        result:$$uint2 = OpReadClockKHR $scope };
}
