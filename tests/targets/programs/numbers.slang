// The library's mathematics on every scalar type and shape.
// targets: spirv glsl hlsl wgsl metal cuda cpp
RWStructuredBuffer<float> result;

#define REAL_FUNCTIONS(x, y) \
    (abs(x) + acos(x) + asin(x) + atan(x) + atan2(x, y) + ceil(x) + cos(x) + cosh(x) + degrees(x) + exp(x) + exp2(x) + \
     exp10(x) + floor(x) + fmod(x, y) + frac(x) + log(x) + log2(x) + log10(x) + lerp(x, y, x) + mad(x, y, x) + \
     max(x, y) + min(x, y) + pow(x, y) + radians(x) + rcp(x) + round(x) + rsqrt(x) + saturate(x) + sin(x) + sinh(x) + \
     smoothstep(x, y, x) + sqrt(x) + step(x, y) + tan(x) + tanh(x) + trunc(x) + clamp(x, y, y) + ldexp(x, y) + x % y - \
     x / y * -x)
#define MORE_REAL_FUNCTIONS(x, y) \
    (asinh(x) + acosh(x) + atanh(x) + fma(x, y, x) + copysign(x, y) + fdim(x, y) + cospi(x) + sinpi(x) + powr(x, y) + \
     rint(x) + fmax3(x, y, x) + median3(x, y, x) + select(isnan(x), x, y) + select(isinf(x), x, y) + \
     select(isfinite(x), x, y))

T real<T : __BuiltinFloatingPointType>(T x, T y) {
    T whole, sine, cosine;
    int exponent;
    sincos(x, sine, cosine);
    let v = vector<T, 3>(x, y, x);
    let w = vector<T, 3>(y, x, x);
    let m = matrix<T, 3, 3>(v, w, v * w);
    let n = matrix<T, 2, 3>(v, w);
    let mixed = REAL_FUNCTIONS(v, w) + MORE_REAL_FUNCTIONS(v, w) + cross(v, w) + normalize(v) + reflect(v, w) +
                refract(v, w, x) + faceforward(v, w, v) + mul(m, v) + mul(v.xy, n) + REAL_FUNCTIONS(m, transpose(m))[1];
    return REAL_FUNCTIONS(x, y) + MORE_REAL_FUNCTIONS(x, y) + modf(x, whole) + whole + sine + cosine +
           frexp(x, exponent) + T(exponent + sign(x) + sign(v).y) + dot(mixed, w) + length(v) + distance(v, w) +
           determinant(m) + mul(n, m)[1][2] + length(x) + T(int(any(m < m * x)) + int(all(v != w)));
}

#define INTEGER_FUNCTIONS(x, y) \
    (abs(x) + min(x, y) + max(x, y) + clamp(x, y, y) + mad(x, y, x) + x % y + x / y + (x << y) + (x >> y) + \
     (x & y | ~x ^ y) - x * -y)

T integer<T : __BuiltinIntegerType>(T x, T y) {
    let v = vector<T, 3>(x, y, x);
    let w = vector<T, 3>(y, x, x);
    let m = matrix<T, 3, 3>(v, w, v * w);
    let mixed = INTEGER_FUNCTIONS(v, w) + mul(m, v) + select(v < w, v, w) + mul(m, transpose(m))[1] + (m % m + -m)[2];
    return INTEGER_FUNCTIONS(x, y) + dot(mixed, w) + T(int(countbits(x) + countbits(v).y)) +
           T(int(firstbithigh(x))) + T(int(firstbitlow(x))) + reversebits(x) + bitfieldExtract(x, 1, 3) +
           bitfieldInsert(x, y, 1, 3) + T(int(any(m)) + int(all(v)));
}

#define REAL(T) result[0] = float(real(T(result[1]), T(result[2])));
#define INTEGER(T) result[0] += float(integer(T(result[1]), T(result[2])));

[shader("compute")] void floats() { REAL(float) }
// except: metal
[shader("compute")] void halves() { REAL(half) }
// except: wgsl metal
[shader("compute")] void doubles() { REAL(double) }
[shader("compute")] void words() { INTEGER(int) INTEGER(uint) }
// except: wgsl
[shader("compute")] void shorts() { INTEGER(int16_t) INTEGER(uint16_t) }
// except: wgsl
[shader("compute")] void longs() { INTEGER(int64_t) INTEGER(uint64_t) }
// except: wgsl hlsl
[shader("compute")] void bytes() { INTEGER(int8_t) INTEGER(uint8_t) }

[shader("compute")] void packing(uint3 thread: SV_DispatchThreadID) {
    float4 v = result[0];
    uint word = packHalf2x16(v.xy) + packUnorm4x8(v) + packSnorm4x8(v) + packUnorm2x16(v.xy) + packSnorm2x16(v.xy) +
                f32tof16(v).y + dot4add_u8packed(thread.x, thread.y, 1) + dot4add_i8packed(thread.x, thread.y, 1) +
                msad4(thread.x, thread.xy, uint4(thread, 1)).y + uint(pack_clamp_u8(int4(v))) + D3DCOLORtoUBYTE4(v).x;
    v += unpackUnorm4x8ToFloat(word) + unpackSnorm4x8ToFloat(word) + f16tof32(uint4(word)) + lit(v.x, v.y, v.z) +
         dst(v, v) + float4(unpack_s8s32(int8_t4_packed(word))) + asfloat(asint(asuint(v) + 1u) + 1);
    result[1] = dot(v, v) + asfloat(asuint(float2x2(v)) + 1u)[1][0] + dot2add(half2(v.xy), half2(v.zw), 1.0);
}

struct Mixed { half2 pair; uint16_t low; int16_t high; }

// except: wgsl metal
[shader("compute")] void casts(uint3 thread: SV_DispatchThreadID) {
    double wide = asdouble(thread.x, thread.y);
    uint low, high;
    asuint(wide, low, high);
    let quad = bit_cast<uint4>(double2(wide, low + high));
    let halves = bit_cast<half4>(quad.xy);
    let mixed = bit_cast<Mixed>(bit_cast<uint64_t>(halves + halves));
    let longs = bit_cast<int64_t2>(bit_cast<float4>(quad + 1u));
    result[0] = float(bit_cast<double2>(longs + 1).y) + bit_cast<float>(mixed.pair) + asfloat16(mixed.low) +
                asuint16(halves.x) + bit_cast<int16_t2>(thread.z).y + bit_cast<uint2>(longs.x).y;
}

[shader("compute")] void bools(uint3 thread: SV_DispatchThreadID) {
    bool3 a = thread > 1u, b = thread.yzx == 2u;
    bool2x2 m = bool2x2(a.xy, b.xy);
    bool3 c = (a & b | !a ^ b) == (and(a, b) != or(a, b));
    result[0] = float(c.x) + dot(float3(select(c, a, b)), float3(a < b)) + float(any(m)) + float2x2(!m)[thread.x][1] +
                float((a.x & b.x) | (a.y ^ b.y));
}
