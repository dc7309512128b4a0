// The census with four sets of cells in a register.
#include "core/simd.hpp"

#ifdef CALSYNTH_X86_VECTORS
#include <immintrin.h>

// What other files compile too must be included here, above the pragma, so that it runs on any processor.
#include "census/task.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2,bmi,bmi2")
#endif

#include "census/census.hpp"
#include "census/vector_lanes.hpp"

namespace calsynth {
namespace {

// For each choice of lanes, the 32-bit permutation that moves them to the front.
constexpr auto kPackings = [] {
  std::array<std::array<int, 8>, 16> table{};
  for (int chosen = 0; chosen < 16; ++chosen)
    for (int half = 0, filled = 0; half < 8; ++half)
      if (chosen >> half / 2 & 1) table[chosen][filled++] = half;
  return table;
}();

struct Avx2 {
  using Cells = Word __attribute__((vector_size(32)));
  using Numbers = Number __attribute__((vector_size(32)));
  using Flags = Word __attribute__((vector_size(32), may_alias));

  static Cells load(const void* from) { return Cells(_mm256_loadu_si256(static_cast<const __m256i*>(from))); }
  static Numbers widened(const std::uint8_t* from) { return Numbers(_mm256_cvtepu8_epi64(_mm_loadu_si32(from))); }
  static void store(void* to, Cells lanes) { _mm256_storeu_si256(static_cast<__m256i*>(to), __m256i(lanes)); }
  static Cells packed(Cells lanes, Choice chosen) {
    return Cells(_mm256_permutevar8x32_epi32(__m256i(lanes), __m256i(load(kPackings[chosen].data()))));
  }
  static Choice nonempty(Cells cells) { return _mm256_movemask_pd(__m256d(cells == 0)) ^ 0xf; }
  static bool any(Flags flags) { return !_mm256_testz_si256(__m256i(flags), __m256i(flags)); }
  static Choice at_most(Numbers a, Numbers b) { return _mm256_movemask_pd(__m256d(a > b)) ^ 0xf; }
  static Cells only(Choice chosen, Cells cells) { return cells & Cells((Cells{1, 2, 4, 8} & chosen) != 0); }
  static Cells down(Cells cells, Numbers by) { return Cells(_mm256_srlv_epi64(__m256i(cells), __m256i(by))); }
  static Cells up(Cells cells, Numbers by) { return Cells(_mm256_sllv_epi64(__m256i(cells), __m256i(by))); }
  static Cells moved(Cells cells, Numbers by) { return down(cells, by) | up(cells, -by); }
  static Numbers count(Cells cells) {
    const __m256i table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    constexpr Word kNibbles = 0x0f0f0f0f0f0f0f0f;
    const __m256i low = _mm256_shuffle_epi8(table, __m256i(cells & kNibbles));
    const __m256i high = _mm256_shuffle_epi8(table, __m256i(cells >> 4 & kNibbles));
    return Numbers(_mm256_sad_epu8(_mm256_add_epi8(low, high), __m256i{}));
  }
};

}  // namespace
}  // namespace calsynth

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

calsynth::CensusSearch calsynth::avx2_census(const Board& board, const CensusTask& task) {
  using Search = Census<VectorLanes<Avx2>>;
  return std::bind_front(&Search::search, std::make_shared<Search>(board, task));
}
#endif
