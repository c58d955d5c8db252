// GLSL's functions of bits, matrices, memory and subgroups.
// input: input=1,2,3
// expect: 0.498039 -1 0.992248 -2 255 -32513 131073 1.5
// expect: -1.5 -4 5 2 32 -1 3 1 1 -3
// expect: -5 2 0.555556 -0.111111 -0.037037 -0.166667 25 4 52 3
// expect: 5 6 9 2 3 3 1 2 1
// targets: spirv glsl
import glsl;

RWStructuredBuffer<float> result;
StructuredBuffer<uint> input;
groupshared uint counter;

static int filled = 0;
void put(float value) { result[filled++] = value; }

void packing(uint one) {
    uint word = 0x80ff7f01 * one;
    put(unpackUnorm4x8(word).y);
    put(unpackSnorm4x8(word).w);
    put(unpackSnorm2x16(word).x);
    put(unpackHalf2x16(0x3c00c000 * one).x);
    put(unpack8(word).z);
    put(unpack16(int(word)).y);
    put(pack32(uint16_t2(1, uint16_t(2 * one))));
    put(float(packDouble2x32(uvec2(0, 0x3ff80000 * one))));
}

void numbers(float f, int minusOne) {
    put(mod(2.5 * f, -2.0));
    put(roundEven(-3.5 * f));
    vec2 chosen = mix(vec2(1, 2), vec2(5, 6), bvec2(f > 0, f < 0));
    put(chosen.x);
    put(chosen.y);
    put(bitCount(minusOne));
    put(findMSB(minusOne));
    put(findMSB(9 * minusOne));
    uint carry;
    put(uaddCarry(uint(minusOne), 2u, carry));
    put(carry);
    int high, low;
    imulExtended(minusOne * 0x40000000, 12, high, low);
    put(high);
}

void matrices(float f) {
    mat2 two = mat2(1, 2, 3, 5) * f;
    put(inverse(two)[0].x);
    put(inverse(two)[0].y);
    mat3 three = inverse(mat3(2, 0, 1, 1, 3, 2, 1, 1, 4) * f);
    put(three[0].x);
    put(three[2].x);
    mat4 four = inverse(mat4(2, 0, 1, 3, 1, 3, 2, 0, 1, 1, 4, 2, 5, 0, 1, 1) * f);
    put(four[0].x);
    put(four[3].w);
    put(matrixCompMult(two, two)[1].y);
    int2x2 whole = int2x2(two);
    put((whole * whole)[0].y);
    put((two * vec2(1, 10)).y);
    int row[3] = {};
    put(row.length());
}

void threads(uint three) {
    counter = 5;
    barrier();
    put(atomicAdd(counter, 1u));
    put(atomicMax(counter, 9u));
    put(atomicCompSwap(counter, 9u, 2u));
    put(atomicExchange(counter, 0u));
    put(subgroupInclusiveAdd(three));
    put(subgroupClusteredAdd(three, 2));
    put(subgroupBallotFindMSB(uvec4(three, 0, 0, 0)));
    put(subgroupBallotFindLSB(uvec4(4 * three, 0, 0, 0)));
    put(gl_GlobalInvocationID.x + gl_WorkGroupSize.x);
}

[shader("compute")] [numthreads(1, 1, 1)]
void computeMain() {
    packing(input[0]);
    numbers(input[0], -int(input[0]));
    matrices(input[0]);
    threads(input[2]);
}
