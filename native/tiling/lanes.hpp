// The few operations on vectors of words that C++ lacks: for AVX2, for NEON, and for a "vector" of one word.
#pragma once

#include "core/bits.hpp"
#include "core/neon.hpp"
#include "core/simd.hpp"

#ifdef CALSYNTH_X86_VECTORS
#include <immintrin.h>
#endif

namespace calsynth {

// A bit for each lane.
using LaneSet = unsigned;

struct PortableLanes {
  using Vector = Word;
  static constexpr int kLanes = 1;

  static Vector load(const Word* from) { return *from; }
  static void store(Word* to, Vector words) { *to = words; }
  // Stores the chosen lanes side by side, and anything after them.
  static void store(Word* to, Vector words, LaneSet) { *to = words; }
  static Vector lane_numbers() { return 0; }
  static LaneSet nonzero(Vector words) { return words != 0; }
  static LaneSet less(Vector counts, Word bound) { return (counts - bound) >> 63; }
  static Vector if_zero(Vector test, Vector then, Vector otherwise) { return test ? otherwise : then; }
  static Vector count(Vector words) { return std::popcount(words); }
  static Vector up(Vector words, Vector by) { return words << by; }
  static Vector down(Vector words, Vector by) { return words >> by; }
};

#ifdef CALSYNTH_ARM_VECTORS
struct NeonLanes {
  using Vector = neon::Pair;
  static constexpr int kLanes = 2;

  static Vector load(const Word* from) { return neon::load(from); }
  static void store(Word* to, Vector words) { neon::store(to, words); }
  static void store(Word* to, Vector words, LaneSet chosen) { store(to, neon::packed(words, chosen)); }
  static Vector lane_numbers() { return Vector{0, 1}; }
  static LaneSet nonzero(Vector words) { return neon::nonzero(words); }
  static LaneSet less(Vector counts, Word bound) { return neon::lanes_of(vcltzq_s64(int64x2_t(counts - bound))); }
  static Vector if_zero(Vector test, Vector then, Vector otherwise) {
    return vbslq_u64(vceqzq_u64(test), then, otherwise);
  }
  static Vector count(Vector words) { return neon::count(words); }
  static Vector up(Vector words, Vector by) { return neon::up(words, int64x2_t(by)); }
  static Vector down(Vector words, Vector by) { return neon::down(words, int64x2_t(by)); }
};
#endif

#ifdef CALSYNTH_X86_VECTORS
struct Avx2Lanes {
  using Vector [[gnu::vector_size(32)]] = Word;
  static constexpr int kLanes = 4;

  CALSYNTH_AVX2 static Vector load(const Word* from) { return Vector(_mm256_loadu_si256((const __m256i*)from)); }
  CALSYNTH_AVX2 static void store(Word* to, Vector words) { _mm256_storeu_si256((__m256i*)to, __m256i(words)); }
  CALSYNTH_AVX2 static void store(Word* to, Vector words, LaneSet chosen) {
    store(to, Vector(_mm256_permutevar8x32_epi32(__m256i(words), __m256i(load(kToFront[chosen].data())))));
  }
  CALSYNTH_AVX2 static Vector lane_numbers() { return Vector{0, 1, 2, 3}; }
  CALSYNTH_AVX2 static LaneSet nonzero(Vector words) { return _mm256_movemask_pd(__m256d(words == 0)) ^ 15; }
  CALSYNTH_AVX2 static LaneSet less(Vector counts, Word bound) { return _mm256_movemask_pd(__m256d(counts - bound)); }
  CALSYNTH_AVX2 static Vector if_zero(Vector test, Vector then, Vector otherwise) {
    return Vector(_mm256_blendv_pd(__m256d(otherwise), __m256d(then), __m256d(test == 0)));
  }
  CALSYNTH_AVX2 static Vector count(Vector words) {
    constexpr Word kNibbles = 0x0f0f0f0f0f0f0f0f, kFirstEight = 0x0302020102010100, kLastEight = 0x0403030203020201;
    const auto bits_in = __m256i(Vector{kFirstEight, kLastEight, kFirstEight, kLastEight});
    const __m256i bytes = _mm256_shuffle_epi8(bits_in, __m256i(words & kNibbles)) +
                          _mm256_shuffle_epi8(bits_in, __m256i(words >> 4 & kNibbles));
    return Vector(_mm256_sad_epu8(bytes, __m256i{}));
  }
  CALSYNTH_AVX2 static Vector up(Vector words, Vector by) { return Vector(_mm256_sllv_epi64(__m256i(words), __m256i(by))); }
  CALSYNTH_AVX2 static Vector down(Vector words, Vector by) {
    return Vector(_mm256_srlv_epi64(__m256i(words), __m256i(by)));
  }

 private:
  // For each set of lanes, the permutation of half words that brings them to the front.
  static constexpr auto kToFront = [] {
    std::array<std::array<Word, 4>, 16> table{};
    for (LaneSet chosen = 0; chosen < 16; ++chosen)
      for (Word lane = 0, place = 0; lane < 4; ++lane)
        if (chosen >> lane & 1) table[chosen][place++] = 2 * lane | (2 * lane + 1) << 32;
    return table;
  }();
};
#endif

}  // namespace calsynth
