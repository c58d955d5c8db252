// The instruction sets that this folder is compiled for. Each file includes this before Highway.
//
// Only Highway's headers are used: Debian has no static library, and the executable is copied to other machines.
#pragma once

// GCC cannot align the stack for AVX on Windows.
#if defined(__x86_64__) && !defined(_WIN32) && !defined(__AVX2__)
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
#define HAS_AVX3 \
    (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw"))
#define BEST_KERNELS(name)                              \
    (mostVectorBits >= 512 && HAS_AVX3   ? N_AVX3::name \
     : mostVectorBits >= 256 && HAS_AVX2 ? N_AVX2::name \
                                         : HWY_STATIC_DISPATCH(name))
#else
#define HWY_COMPILE_ONLY_STATIC
#define BEST_KERNELS(name) HWY_STATIC_DISPATCH(name)
#endif

#if defined(__GNUC__) && !defined(__clang__)
#define INDEPENDENT_LANES _Pragma("GCC ivdep") _Pragma("GCC unroll 2")
#else
#define INDEPENDENT_LANES
#endif

/// Over the lanes of one vector, which the compiler makes wide. Rows are the same or apart, and never overlap.
#define FOR_EACH_IN_BLOCK(lane) INDEPENDENT_LANES for (size_t lane = 0; lane < laneBlock; ++lane)
