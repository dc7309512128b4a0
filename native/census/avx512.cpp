// The census with eight sets of cells in a register.
#include "core/simd.hpp"

#ifdef CALSYNTH_X86_VECTORS
#include <immintrin.h>

// What other files compile too must be included here, above the pragma, so that it runs on any processor.
#include "census/task.hpp"

#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx512f,avx512dq,avx512vpopcntdq,bmi,bmi2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,avx512vpopcntdq,bmi,bmi2")
// GCC 12 warns of the undefined vectors in its own intrinsics.
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

#include "census/census.hpp"
#include "census/vector_lanes.hpp"

namespace calsynth {
namespace {

struct Avx512 {
  using Cells = Word __attribute__((vector_size(64)));
  using Numbers = Number __attribute__((vector_size(64)));
  using Flags = Word __attribute__((vector_size(32), may_alias));

  static Cells load(const void* from) { return Cells(_mm512_loadu_si512(from)); }
  static Numbers widened(const std::uint8_t* from) { return Numbers(_mm512_cvtepu8_epi64(_mm_loadu_si64(from))); }
  static void store(void* to, Cells lanes) { _mm512_storeu_si512(to, __m512i(lanes)); }
  static Cells packed(Cells lanes, Choice chosen) {
    // Merging into the input, since the zeroing form waits for its output register on some processors.
    return Cells(_mm512_mask_compress_epi64(__m512i(lanes), chosen, __m512i(lanes)));
  }
  static Choice nonempty(Cells cells) { return _mm512_test_epi64_mask(__m512i(cells), __m512i(cells)); }
  static bool any(Flags flags) { return !_mm256_testz_si256(__m256i(flags), __m256i(flags)); }
  static Choice at_most(Numbers a, Numbers b) { return _mm512_cmple_epi64_mask(__m512i(a), __m512i(b)); }
  static Cells only(Choice chosen, Cells cells) { return Cells(_mm512_maskz_mov_epi64(chosen, __m512i(cells))); }
  static Cells down(Cells cells, Numbers by) { return Cells(_mm512_srlv_epi64(__m512i(cells), __m512i(by))); }
  static Cells up(Cells cells, Numbers by) { return Cells(_mm512_sllv_epi64(__m512i(cells), __m512i(by))); }
  static Cells moved(Cells cells, Numbers by) { return Cells(_mm512_rorv_epi64(__m512i(cells), __m512i(by))); }
  static Numbers count(Cells cells) { return Numbers(_mm512_popcnt_epi64(__m512i(cells))); }
};

}  // namespace
}  // namespace calsynth

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

calsynth::CensusSearch calsynth::avx512_census(const Board& board, const CensusTask& task) {
  using Search = Census<VectorLanes<Avx512>>;
  return std::bind_front(&Search::search, std::make_shared<Search>(board, task));
}
#endif
