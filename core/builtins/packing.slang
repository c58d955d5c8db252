// Small numbers packed into 32-bit words, with the first component in the lowest bits.

/// Four signed bytes in a word.
typealias int8_t4_packed = uint;
/// Four unsigned bytes in a word.
typealias uint8_t4_packed = uint;

internal uint __packBytes(uint4 v) { return (v.x & 0xffu) | (v.y & 0xffu) << 8 | (v.z & 0xffu) << 16 | v.w << 24; }
internal uint __packShorts(uint2 v) { return (v.x & 0xffffu) | v.y << 16; }
internal uint2 __unsignedShorts(uint word) { return uint2(word & 0xffffu, word >> 16); }

#define PACK(name, Wide, Narrow, word) \
    uint name(Wide unpackedValue) { Wide v = unpackedValue; return word; } \
    uint name(Narrow unpackedValue) { return name(Wide(unpackedValue)); }
#define PACK_BYTES(name, hlslName, Wide, Narrow, bytes) \
    PACK(name, Wide, Narrow, __packBytes(uint4(bytes))) PACK(hlslName, Wide, Narrow, name(v))
#define UNPACK(wideName, narrowName, Wide, Narrow, value) \
    Wide wideName(uint packedValue) { return value; } \
    Narrow narrowName(uint packedValue) { return Narrow(wideName(packedValue)); }

/// The low bytes of four signed integers, in a word.
PACK_BYTES(packInt4x8, pack_s8, int4, int16_t4, v)
/// The low bytes of four unsigned integers, in a word.
PACK_BYTES(packUint4x8, pack_u8, uint4, uint16_t4, v)
/// Four integers, limited to the range from -128 to 127, in a word.
PACK_BYTES(packInt4x8Clamp, pack_clamp_s8, int4, int16_t4, clamp(v, int4(-128), int4(127)))
/// Four integers, limited to the range from 0 to 255, in a word.
PACK_BYTES(packUint4x8Clamp, pack_clamp_u8, int4, int16_t4, clamp(v, int4(0), int4(255)))
/// Four numbers from 0 to 1, as bytes in a word.
PACK(packUnorm4x8, float4, half4, __packBytes(uint4(round(saturate(v) * 255.0))))
/// Four numbers from -1 to 1, as signed bytes in a word.
PACK(packSnorm4x8, float4, half4, packInt4x8(int4(round(clamp(v, float4(-1.0), float4(1.0)) * 127.0))))
/// Two numbers from 0 to 1, as 16-bit integers in a word.
PACK(packUnorm2x16, float2, half2, __packShorts(uint2(round(saturate(v) * 65535.0))))
/// Two numbers from -1 to 1, as signed 16-bit integers in a word.
PACK(packSnorm2x16, float2, half2, __packShorts(uint2(int2(round(clamp(v, float2(-1.0), float2(1.0)) * 32767.0)))))
/// Two numbers, as halves in a word.
PACK(packHalf2x16, float2, half2, __packShorts(f32tof16(v)))

/// The four unsigned bytes of a word.
UNPACK(unpackUint4x8ToUint32, unpackUint4x8ToUint16, uint4, uint16_t4,
    (uint4(packedValue) >> uint4(0, 8, 16, 24)) & 0xffu)
/// The four unsigned bytes of a word.
UNPACK(unpack_u8u32, unpack_u8u16, uint4, uint16_t4, unpackUint4x8ToUint32(packedValue))
/// The four signed bytes of a word.
UNPACK(unpackInt4x8ToInt32, unpackInt4x8ToInt16, int4, int16_t4, int4(uint4(packedValue) << uint4(24, 16, 8, 0)) >> 24)
/// The four signed bytes of a word.
UNPACK(unpack_s8s32, unpack_s8s16, int4, int16_t4, unpackInt4x8ToInt32(packedValue))
/// The four bytes of a word, as numbers from 0 to 1.
UNPACK(unpackUnorm4x8ToFloat, unpackUnorm4x8ToHalf, float4, half4, float4(unpack_u8u32(packedValue)) / 255.0)
/// The four signed bytes of a word, as numbers from -1 to 1.
UNPACK(unpackSnorm4x8ToFloat, unpackSnorm4x8ToHalf, float4, half4,
    max(float4(unpack_s8s32(packedValue)) / 127.0, float4(-1.0)))
/// The two 16-bit integers of a word, as numbers from 0 to 1.
UNPACK(unpackUnorm2x16ToFloat, unpackUnorm2x16ToHalf, float2, half2, float2(__unsignedShorts(packedValue)) / 65535.0)
/// The two signed 16-bit integers of a word, as numbers from -1 to 1.
UNPACK(unpackSnorm2x16ToFloat, unpackSnorm2x16ToHalf, float2, half2,
       max(float2(int2(uint2(packedValue << 16, packedValue)) >> 16) / 32767.0, float2(-1.0)))
/// The two halves of a word.
UNPACK(unpackHalf2x16ToFloat, unpackHalf2x16ToHalf, float2, half2, f16tof32(__unsignedShorts(packedValue)))

/// `acc` plus the dot product of two words of unsigned bytes.
uint dot4add_u8packed(uint x, uint y, uint acc) { return acc + dot(unpack_u8u32(x), unpack_u8u32(y)); }
/// `acc` plus the dot product of two words of signed bytes.
int dot4add_i8packed(uint x, uint y, int acc) { return acc + dot(unpack_s8s32(x), unpack_s8s32(y)); }
/// `acc` plus the dot product of two pairs of halves.
float dot2add(half2 x, half2 y, float acc) { return acc + dot(float2(x), float2(y)); }

/// `accum` plus the sums of absolute differences between the nonzero bytes of `reference` and four windows of `source`.
uint4 msad4(uint reference, uint2 source, uint4 accum) {
    int4 wanted = int4(unpack_u8u32(reference));
    [ForceUnroll] for (uint i = 0; i < 4; i++) {
        uint window = i == 0 ? source.x : source.x >> 8 * i | source.y << (32 - 8 * i);
        int4 difference = select(wanted != 0, abs(wanted - int4(unpack_u8u32(window))), int4(0));
        accum[i] += uint(dot(difference, int4(1)));
    }
    return accum;
}

/// A colour's blue, green, red and alpha, scaled to the range from 0 to 255.
int4 D3DCOLORtoUBYTE4(float4 color) { return int4(color.zyxw * 255.001999); }
