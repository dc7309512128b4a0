// Hints to the compiler, in the spelling of each. None of them changes a result.
#pragma once

#if defined(__GNUC__)
#define CALSYNTH_NOINLINE [[gnu::noinline]]
#define CALSYNTH_INLINE [[gnu::always_inline]] inline
#define CALSYNTH_UNROLL_TWICE _Pragma("GCC unroll 2")
#define CALSYNTH_PREFETCH(address) __builtin_prefetch(address)
#else
#define CALSYNTH_NOINLINE __declspec(noinline)
#define CALSYNTH_INLINE __forceinline
#define CALSYNTH_UNROLL_TWICE
#define CALSYNTH_PREFETCH(address) static_cast<void>(address)
#endif
