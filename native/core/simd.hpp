// Every vector loop has a portable form too. On x86-64 the choice is made at run time, and every ARM64 has NEON.
#pragma once

#include <atomic>

// The vector forms are written with the vector types of GCC and clang. Windows gets the portable forms, since MSVC
// lacks those types and MinGW does not align the stack for them.
#if defined(__GNUC__) && !defined(_WIN32)
#if defined(__x86_64__)
#define CALSYNTH_X86_VECTORS
#elif defined(__aarch64__) && !defined(__AARCH64EB__)
#define CALSYNTH_ARM_VECTORS
#endif
#endif

namespace calsynth {

#ifdef CALSYNTH_X86_VECTORS
#define CALSYNTH_AVX2 [[gnu::target("avx2")]]
inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }
#else
#define CALSYNTH_AVX2
inline bool has_avx2() { return false; }
#endif

#ifdef CALSYNTH_ARM_VECTORS
constexpr bool kHasNeon = true;
#else
constexpr bool kHasNeon = false;
#endif

// Tests and benchmarks set this, to reach the portable loops of the tiling search and the counter.
inline std::atomic<bool> portable_only = false;

inline bool use_avx2() { return has_avx2() && !portable_only; }
inline bool use_vectors() { return (kHasNeon || has_avx2()) && !portable_only; }

}  // namespace calsynth
