// Both words of a descriptor's handle survive.
// targets: none
RWStructuredBuffer<float> result;
RWStructuredBuffer<DescriptorHandle<Texture2D>> handles;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    handles[0] = DescriptorHandle<Texture2D>(uint2(uint(result[0]) + 11, 12));
    result[0] = uint2(handles[0]).x; // expect: 11
    result[1] = uint2(handles[0]).y; // expect: 12
}
