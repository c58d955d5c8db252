// A struct that points to itself, and whose stored form is not its logical one.
// targets: spirv
struct Node {
    Node* next;
    float3x3 basis;
    bool isLive;
}
uniform Node* head;
RWStructuredBuffer<float> result;

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain(uint3 id: SV_DispatchThreadID) {
    for (Node* node = head; node != nullptr; node = node.next) {
        if (node.isLive) result[0] += node.basis[id.x].y;
    }
}
