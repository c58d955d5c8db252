// Buffers, atomics, waves, pointers and handles.
// targets: spirv glsl hlsl wgsl metal cuda cpp
struct Item { float3 position; bool isLive; float2x3 frame; int tags[3]; }
struct Counters { uint hits; int depth; float weight; }
struct Node { float value; Node* next; }
RWStructuredBuffer<float> result;
RWStructuredBuffer<Item> items;
RWStructuredBuffer<Counters> counters;
RWStructuredBuffer<Atomic<int>> atomics;
RWStructuredBuffer<Atomic<float>> floatAtomics;
RWStructuredBuffer<uint64_t> longs;
AppendStructuredBuffer<Item> appended;
ConsumeStructuredBuffer<float2> consumed;
globallycoherent RWByteAddressBuffer bytes;
RWByteAddressBuffer byteArrays[2];
ByteAddressBuffer input;
ConstantBuffer<Item> constants;
StructuredBuffer<Item> itemArrays[3];
cbuffer Placed { float4 first : packoffset(c1); float second : packoffset(c3.y); }
tbuffer Table { float4 entries[4]; }
struct Narrow { half a; half3 b; half2 pairs[2]; }
ConstantBuffer<Narrow> narrow;
struct Handles { Texture2D.Handle texture; SamplerState.Handle filter; RWStructuredBuffer<float>.Handle buffer; }
ConstantBuffer<Handles> handles;
groupshared uint tile[4][4];
groupshared Counters sharedCounters;
[SpecializationConstant] const int width = 4;
[SpecializationConstant] const bool isFast = true;
[SpecializationConstant] const float scale = 2;

// except: metal
[shader("compute")] void buffers(uint i: SV_GroupIndex, uniform float3x3 turn, uniform bool flags[2]) {
    uint count, stride;
    items.GetDimensions(count, stride);
    items[i].frame[1].yz = mul(turn, constants.position).xy + consumed.Consume();
    Item constant = constants;
    items[count] = flags[i] ? constant : input.Load<Item>(stride);
    appended.Append(items[i]);
    input.GetDimensions(count);
    bytes.Store(count, items[1]);
    bytes.Store3(16, input.Load3(4) + bytes.Load<uint2>(8).y);
    result[0] = first.x + second + narrow.b.y + narrow.pairs[i].y + input.Load<half>(2) + entries[i].y;
}
[shader("compute")] [numthreads(4, 4, 1)] void integerAtomics(uint2 at: SV_GroupThreadID) {
    uint old;
    InterlockedAdd(tile[at.x][at.y], 1, old);
    InterlockedCompareExchange(tile[0][0], 1, 2, old);
    GroupMemoryBarrierWithGroupSync();
    bytes.InterlockedXor(4, old, old);
    atomics[0].store(atomics[1].exchange(atomics[2].load()) + atomics[3].compareExchange(1, 2) + atomics[4]++);
    bytes.InterlockedAddF32(8, 0.5);
    DeviceMemoryBarrier();
    result[0] = tile[at.y][at.x] + old + counters[2].depth;
}
// except: wgsl metal
[shader("compute")] void wideAtomics(uint i: SV_GroupIndex) {
    float old;
    int64_t wide;
    bytes.InterlockedAddF32(4, 1.5, old);
    bytes.InterlockedAddF16(2, 1.5h);
    byteArrays[i].InterlockedAddF32(8, old);
    bytes.InterlockedMin64(8, int64_t(-1), wide);
    bytes.InterlockedCompareExchangeFloatBitwise(0, old, 2.0, old);
    InterlockedMax(counters[i].depth, -1);
    InterlockedAdd(sharedCounters.hits, 1);
    InterlockedAdd(longs[i], bytes.InterlockedExchangeU64(16, uint64_t(wide)));
    result[0] = floatAtomics[0].add(old) + floatAtomics[1].max(old) + floatAtomics[2].exchange(old);
}
// except: cpp
[shader("compute")] [numthreads(8, 1, 1)] void waves(uint i: SV_GroupIndex) {
    float3 v = result[i];
    v += WaveActiveSum(v) + WaveActiveProduct(v) + WaveActiveMin(v) + WavePrefixSum(v) + WavePrefixProduct(v) +
         WaveReadLaneFirst(v) + WaveReadLaneAt(v, int(i)) + QuadReadAcrossX(v) + QuadReadLaneAt(v, 1) +
         WaveActiveMax(float3x3(v, v, v))[1] + WaveMultiPrefixSum(v, WaveMatch(i)) + WaveRotate(v, 1);
    uint bits = WaveActiveBitAnd(i) + WaveActiveBitXor(uint2(i)).y + WaveActiveBallot(i > 1).x + WaveGetLaneIndex() +
                WaveGetLaneCount() + WaveActiveCountBits(i > 2) + WavePrefixCountBits(i > 2) + WaveGetWaveIndex() +
                WaveGetNumWaves() + WavePrefixBitOr(i) + WavePrefixMin(i) + cudaBlockIdx().x;
    if (WaveIsFirstLane() || WaveActiveAllEqual(v) || WaveActiveAnyTrue(i > 3) || QuadAny(i > 1) ||
        WaveReadLaneFirst(i > 4) || WaveActiveBitXor(i > 5))
        result[i] = v.x + bits + QuadReadLaneAt(v.y, i & 3);
}
// except: hlsl wgsl
[shader("compute")] void pointers(uniform Node* head, uniform Item* item, uniform uint64_t address) {
    for (Node* node = head; node != nullptr; node = node.next) result[0] += node.value + (node + 1).value;
    item[1].frame = item.frame;
    item.isLive = !item.isLive;
    *(float4*)address = float4(*(&item.position), 1);
    InterlockedAdd(*(uint*)(address + 16), 1);
}
int readThrough(int* pointer) { return *pointer; }
// except: hlsl wgsl
[shader("compute")] void addresses(uniform Node** table, uniform Item* owner, uint i: SV_GroupIndex) {
    result[0] = (*table).value + *(float*)&owner.tags[1] + (&owner.tags[0])[i] + readThrough(&owner.tags[i]);
    longs[0] = uint64_t(&owner.isLive) + uint64_t(&owner.tags[0] == &owner.tags[i]);
}
struct Tree { Branch* branch; int size; }
struct Branch { Tree inner; Tree* parent; Branch* sides[2]; }
// except: hlsl wgsl
[shader("compute")] void cycles(uniform Tree* tree) { result[0] = tree.branch.sides[1].inner.branch.parent.size; }
// except: wgsl
[shader("compute")] void bindless(uint i: SV_GroupIndex) {
    Texture2D fromHeap = ResourceDescriptorHeap[i];
    handles.buffer[i] = nonuniform(handles.texture).SampleLevel(handles.filter, float2(0), 0).x + fromHeap[uint2(i)].y +
                        itemArrays[NonUniformResourceIndex(i)][1].frame[1][2];
}
groupshared float row[width * 2];
// except: hlsl metal cuda cpp
[shader("compute")] [numthreads(width, 1, 1)] void specialized(uint i: SV_GroupIndex) {
    row[i] = isFast ? scale : -scale;
    GroupMemoryBarrierWithGroupSync();
    result[i] = row[width - i] + WorkgroupSize().x;
}
[shader("compute")] void exact(uint i: SV_GroupIndex) {
    precise float error = result[0] * result[1] + result[2];
    result[i] = error;
}

// has spirv exact: NoContraction
// has glsl exact: precise float error
// has hlsl exact: precise float error
// has glsl wideAtomics: buffer bytes_typed
// has glsl addresses: _pointer(uint64_t(entryPointParams.owner) + 12ul)
// has metal addresses: (**entryPointParams->table).value
// has metal addresses: ulong(&entryPointParams->owner->isLive)
