// Every loop that has a form for AVX2 has a portable one too. The choice is made at run time.
#pragma once

#include <atomic>

namespace calsynth {

#if defined(__x86_64__)
#define CALSYNTH_AVX2 [[gnu::target("avx2")]]
inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }
#else
#define CALSYNTH_AVX2
inline bool has_avx2() { return false; }
#endif

// Tests and benchmarks set this, to reach the portable loops of the tiling search and the counter.
inline std::atomic<bool> portable_only = false;

inline bool use_avx2() { return has_avx2() && !portable_only; }

}  // namespace calsynth
