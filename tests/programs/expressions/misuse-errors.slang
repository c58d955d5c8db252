// Expressions and statements that are well formed, but ask for what their operands cannot do.
struct Pair { int first; const int fixed = 1; __init() { fixed = 2; } } // error E30011
class Node { __init() {} }
enum Side { Left, Right }
[SpecializationConstant] const int lanes = 4;
uniform int bias;
void byReference(__ref int value) {}
void overloaded(int value) {}
void overloaded(float value) {}
void sized<let N : int>(int a[N], int b[N]) {}
void typed<T>() {}

void values(int i, Pair pair, Side side, int two[2], int three[3], RayQuery<0> query) {
    i /= 0; // error E30002
    !pair; // error E30019
    side++; // error E39999
    let address = &bias; // error E30079
    byReference(bias); // error E30047
    let function = overloaded; // error E39999
    let either = i > 0 ? float2(1) : float3(1); // error E39999
    Node node = Node(); // error E30066
    Node made = new Node();
    query.Proceed(); // error E30067
    sizeof(int, float); // error E30086
    countof(float3(1)); // error E30083
    sized(two, three); // error E30442
    typed<1>(); // error E30060
    typed<int, int>(); // error E39999
    vector<float, lanes> wide; // error E39999
    float row[lanes];
}

void statements(int i) {
    block: { break block; } // error E30054
    $for (k in Range(2)) k = 1; // error E30011
    if (let value = i) {} // error E30027
    switch (i) { case lanes: break; } // error E39999
    __target_switch {
    case vulkan: break; // error E29110
    case vertex: break; // error E29115
    case hlsl_spirv: break; // error E36109
    }
    __stage_switch { case hlsl: break; } // error E31100
    __requireCapability(teleporting); // error E36105
    spirv_asm {
        %a = OpNop; // error E29117
        %b : $$int = OpTypeInt 32 0; // error E29105
        %b : $$int = OpIAdd $i $i; // error E29113
        OpReturn 1; // error E29118
        OpCapability 0x100000000; // error E29109
    };
}

[Differentiable]
float3 derivatives(float3 x) {
    float3 y = no_diff (x * x); // error E38031
    return x > 0 ? x : y; // error E30055
}

[shader("fragment")]
float4 shade(float blended : A, nointerpolation float flat : B) : SV_Target {
    return GetAttributeAtVertex(blended, 0) + // error E39027
           GetAttributeAtVertex(flat, 0);
}
