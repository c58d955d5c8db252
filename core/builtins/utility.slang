// Functions on values of any type: casts of bits, dynamic objects, assertions and printing.

/// The bits of `value` as a `T` of the same size.
[__lowered(bitCast)] T bit_cast<T, U>(U value);
/// The bytes of `value` as a `T`, cut short or padded with zeros.
[__lowered(reinterpret)] T reinterpret<T, U>(U value);
/// The value as a `T`, where the two types turn out to be the same.
[Differentiable] [__lowered(identity)] T __slang_noop_cast<T, U>(U value);
/// A value whose bits are all zero.
[Differentiable] [__lowered(zero)] T __zero<T>();
/// A value whose bits are all zero.
[Differentiable] T __default<T>() { return __zero<T>(); }

/// A value that is there only for its type.
T __declVal<T>() { return __zero<T>(); }
/// The first `N` components of a vector, with zeros for those that it lacks.
vector<T, N> __vectorReshape<let N : int, T, let M : int>(vector<T, M> value) {
    vector<T, N> result = __zero<vector<T, N>>();
    [ForceUnroll] for (int i = 0; i < (N < M ? N : M); i++) result[i] = value[i];
    return result;
}
/// An array of the four values.
T[4] __makeArray<T>(T v0, T v1, T v2, T v3) { return { v0, v1, v2, v3 }; }
/// Text that the target's compiler refuses, for testing where that reports an error.
int __SyntaxError() { __target_switch { default: __intrinsic_asm " @ "; } }

/// Whether the two types turn out to be the same.
bool __type_equals<T, U>() { return T is U; }
bool __type_equals<T, U>(T t, U u) { return T is U; }
// Whether `T` is a `U` or a vector of them.
internal bool __isOf<T, U>() { return T is U || __isVectorOf<T, U>(); }
internal bool __isVectorOf<T, U>() {
    return T is vector<U, 1> || T is vector<U, 2> || T is vector<U, 3> || T is vector<U, 4>;
}
/// Whether `T` is a `bool` or a vector of them.
bool __isBool<T>() { return __isOf<T, bool>(); }
/// Whether `T` is a `half` or a vector of them.
bool __isHalf<T>() { return __isOf<T, half>(); }
/// Whether `T` is a floating-point number or a vector of them.
bool __isFloat<T>() { return __isHalf<T>() || __isOf<T, float>() || __isOf<T, double>(); }
/// Whether `T` is a signed integer or a vector of them.
bool __isSignedInt<T>() {
    return __isOf<T, int8_t>() || __isOf<T, int16_t>() || __isOf<T, int>() || __isOf<T, int64_t>();
}
/// Whether `T` is an unsigned integer or a vector of them.
bool __isUnsignedInt<T>() {
    return __isOf<T, uint8_t>() || __isOf<T, uint16_t>() || __isOf<T, uint>() || __isOf<T, uint64_t>();
}
/// Whether `T` is an integer or a vector of them.
bool __isInt<T>() { return __isSignedInt<T>() || __isUnsignedInt<T>(); }
/// Whether `T` is a vector.
bool __isVector<T>() {
#define OF(U) __isVectorOf<T, U>()
    return OF(bool) || OF(half) || OF(float) || OF(double) || OF(int8_t) || OF(int16_t) || OF(int) || OF(int64_t) ||
           OF(uint8_t) || OF(uint16_t) || OF(uint) || OF(uint64_t);
#undef OF
}

/// A value of the interface `T`, whose type has the conformance ID `typeId` and whose bytes are those of `value`.
[__lowered(createDynamicObject)] T createDynamicObject<T, U>(uint typeId, U value);
/// A value of the interface `T`, whose type has the conformance ID `typeId` and whose bytes are zeros.
T createDynamicObject<T>(uint typeId) { return createDynamicObject<T, uint>(typeId, 0u); }

/// The size of a `T` in bytes.
int __sizeOf<T>() { return sizeof(T); }
int __sizeOf<T>(T value) { return sizeof(T); }
/// The alignment of a `T` in bytes.
int __alignOf<T>() { return alignof(T); }
int __alignOf<T>(T value) { return alignof(T); }
/// The bytes from one `T` to the next in an array.
int __naturalStrideOf<T>() { return (sizeof(T) + alignof(T) - 1) / alignof(T) * alignof(T); }
/// The alignment of a `T` in bytes.
int __naturalAlignmentOf<T>() { return alignof(T); }
/// How many bytes into `object` its `field` lies.
[__lowered(offsetOf)] int __offsetOf<T, F>(__constref T object, __constref F field);

/// `ifTrue` or `ifFalse`, by the condition. Unlike `?:`, it evaluates both.
[Differentiable] [OverloadRank(1)] [__op(Select)] T select<T>(bool condition, T ifTrue, T ifFalse);

/// Stops compilation with the message when the condition, once specialized, is false.
[__lowered(staticAssert)] void static_assert(constexpr bool condition, NativeString errorMessage);

/// Says that an `out` parameter is left as it was on purpose.
[__lowered(nothing)] void unmodified<T>(out T value);
/// Says that an `inout` parameter is left unwritten on purpose.
[__lowered(nothing)] void unused<T>(inout T value);

/// Prints the arguments by a format like that of C's `printf`.
[__op(Print)] void printf<each T>(NativeString format, expand each T args);

/// Ends the shader's execution.
void abort() {
    __target_switch {
    case hlsl: case cpp: __intrinsic_asm "abort()";
    case cuda: __intrinsic_asm "__trap()";
    }
}
/// Ends the shader's execution with a message, formatted as by `printf`.
void abort<each T>(NativeString format, expand each T args) {
    __target_switch {
    case hlsl: case cpp: case cuda: printf(format, expand each args); abort();
    }
}

/// Stops in the debugger, where one is attached and the target allows it.
void debugBreak() {
    __target_switch {
    case cuda: __intrinsic_asm "__brkpt()";
    case spirv: spirv_asm {
        OpExtension "SPV_KHR_non_semantic_info";
        %set = OpExtInstImport "NonSemantic.DebugBreak";
        result:$$void = OpExtInst %set 1
    };
    default: return;
    }
}

/// Puts the text at the top of the target's source.
[__lowered(requirePrelude)] void __requirePrelude(constexpr String text);
/// Makes GLSL output ask for an extension.
[__lowered(requireExtension)] void __requireTargetExtension(constexpr String name);
/// Makes GLSL output ask for an extension.
[__lowered(requireExtension)] internal void __requireGLSLExtension(constexpr String name);

/// Marks a resource index that may differ between the threads of a wave.
[__op(NonUniform)] T NonUniformResourceIndex<T>(T index);

/// Promises that the value is the same in all threads.
T asDynamicUniform<T>(T value) { return value; }

/// Reads a `groupshared` variable after all threads of the group have reached this call.
T workgroupUniformLoad<T>(__ref T v) {
    GroupMemoryBarrierWithGroupSync();
    T value = v;
    GroupMemoryBarrierWithGroupSync();
    return value;
}
