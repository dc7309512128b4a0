// What the tiling search and the census need of ARM's vectors, which hold two words.
#pragma once

#include "core/bits.hpp"
#include "core/simd.hpp"

#ifdef CALSYNTH_ARM_VECTORS
#include <arm_neon.h>

#include <cstring>

namespace calsynth::neon {

using Pair = uint64x2_t;

inline Pair load(const void* from) {
  Pair words;
  std::memcpy(&words, from, sizeof words);
  return words;
}
inline void store(void* to, Pair words) { std::memcpy(to, &words, sizeof words); }

// A bit for each lane of a comparison's result, in which a lane is all ones or all zeros.
inline unsigned lanes_of(Pair holds) { return static_cast<unsigned>(vaddvq_u64(holds & Pair{1, 2})); }
inline unsigned nonzero(Pair words) { return lanes_of(vtstq_u64(words, words)); }

// The chosen lanes at the front, and anything after them. Only the second lane alone has to move.
inline Pair packed(Pair words, unsigned chosen) {
  return vbslq_u64(vtstq_u64(vdupq_n_u64(chosen), vdupq_n_u64(1)), words, vdupq_laneq_u64(words, 1));
}

inline Pair count(Pair words) { return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8(vreinterpretq_u8_u64(words))))); }

// As on x86-64, a shift by 64 gives zero.
inline Pair up(Pair words, int64x2_t by) { return vshlq_u64(words, by); }
inline Pair down(Pair words, int64x2_t by) { return vshlq_u64(words, -by); }

}  // namespace calsynth::neon
#endif
