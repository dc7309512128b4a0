// `PortableSieve` for square boards of one word, four regions at a time.
#pragma once
#ifdef __x86_64__

#include <immintrin.h>

#include <utility>

#include "census/sieve.hpp"

#define CALSYNTH_SIEVE_TARGET gnu::target("avx2,bmi,bmi2")

namespace calsynth {

class Avx2Sieve {
 public:
  using Mask = Bits<1>;

  static bool runs_here() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }
  explicit Avx2Sieve(const Plane<1>& plane) : stride_(plane.row_stride()) {}

  [[CALSYNTH_SIEVE_TARGET]] Mask* carve(const Stencil<1>& stencil, std::span<const Mask> regions, Mask* out) const {
    // Each region and pose with somewhere to start. A round cuts out one start of each, and keeps those with more.
    constexpr int kMost = kMostRegionsCarved * 2 * kLanes + kLanes;
    Word fit_regions[kMost], fit_poses[kMost], fit_starts[kMost];
    std::size_t count = 0;
    const auto keep = [&](Lanes region, Lanes pose, Lanes starts) __attribute__((always_inline, target("avx2"))) {
      const unsigned chosen = chosen_lanes(equal(starts, Lanes{}));
      pack(fit_regions + count, region, chosen);
      pack(fit_poses + count, pose, chosen);
      pack(fit_starts + count, starts, chosen);
      count += std::popcount(chosen);
    };
    const int cells = stencil.size - 1;
    for (std::size_t first = 0; first < stencil.poses.size(); first += kLanes) {
      const Lanes poses = load(&stencil.poses[first]), used = ~equal(poses, Lanes{});
      const std::uint8_t* offsets = stencil.offsets.data() + first * cells;
      for (std::size_t i = 0; i < regions.size(); i += kLanes) {
        Lanes region[kLanes], starts[kLanes];
        for (int j = 0; j < kLanes; ++j) {
          region[j] = all(i + j < regions.size() ? regions[i + j].word[0] : 0);
          starts[j] = region[j] & used;
        }
        for (int cell = 0; cell < cells; ++cell) {
          const Lanes shifts = Lanes(_mm256_cvtepu8_epi64(_mm_loadu_si32(offsets + cell * kLanes)));
          for (int j = 0; j < kLanes; ++j) starts[j] &= region[j] >> shifts;
        }
        for (int j = 0; j < kLanes; ++j) keep(region[j], poses, starts[j]);
      }
    }
    while (const std::size_t waiting = std::exchange(count, 0)) {
      for (std::size_t i = 0; i < waiting; i += kLanes) {
        const Lanes region = load(fit_regions + i), pose = load(fit_poses + i);
        const Lanes starts = load(fit_starts + i) & first_lanes(waiting - i);
        const __m256i placed = _mm256_sllv_epi64(__m256i(pose), __m256i(population((starts - 1) & ~starts)));
        store(out + i, __m256i(region & ~Lanes(placed)));
        keep(region, pose, starts & (starts - 1));
      }
      out += waiting;
    }
    return out;
  }

  [[CALSYNTH_SIEVE_TARGET]] Mask* punch(std::span<const Mask> regions, const Mask& cells, Mask* out) const {
    const Lanes hole = all(cells.word[0]);
    for (std::size_t i = 0; i < regions.size(); i += kLanes) {
      const Lanes region = load(&regions[i]);
      const unsigned chosen = chosen_lanes(~(equal(region & hole, hole) & first_lanes(regions.size() - i)));
      pack(out, region ^ hole, chosen);
      out += std::popcount(chosen);
    }
    return out;
  }

  [[CALSYNTH_SIEVE_TARGET]] std::size_t sift(std::span<const Mask> regions, int most_components, int most_singles,
                                             Mask* kept, Sketch* sketches, int& whole) const {
    const Lanes stride = all(stride_);
    Lanes fewest = all(whole);
    std::size_t count = 0;
    for (std::size_t i = 0; i < regions.size(); i += kLanes) {
      const Lanes cells = load(&regions[i]), along = cells & cells >> stride;
      const Lanes components = population(cells & ~(cells >> 1)) - population(along & ~(along >> 1));
      const Lanes singles = population(cells & ~around(cells, stride)), others = components - singles;
      const Lanes dropped = greater(components, all(most_components)) | greater(singles, all(most_singles)) |
                            ~first_lanes(regions.size() - i);
      fewest = Lanes(_mm256_min_epu8(__m256i(fewest), __m256i(singles | dropped | greater(others, all(1)))));
      const unsigned chosen = chosen_lanes(dropped);
      pack(kept + count, cells, chosen);
      pack(sketches + count, singles | (others & greater(others, Lanes{})) << 8, chosen);
      count += std::popcount(chosen);
    }
    whole = static_cast<int>(std::min({fewest[0], fewest[1], fewest[2], fewest[3]}));
    return count;
  }

  [[CALSYNTH_SIEVE_TARGET]] void measure(const Mask* regions, const Sketch* sketches, std::size_t count,
                                         Pockets* pockets) const {
    const Lanes stride = all(stride_), sketch = load(sketches) & first_lanes(count);
    Lanes cells = load(regions), result = sketch & 0xff;
    cells &= around(cells, stride);
    for (int found = 1; found <= kMostMeasuredPockets; ++found) {
      cells &= greater(sketch >> 8, all(found));
      if (_mm256_testz_si256(__m256i(cells), __m256i(cells))) break;
      Lanes part = cells & -cells, before;
      do {
        part = flood(flood(flood(part, cells, stride), cells, stride), cells, stride);
        part = flood(before = part, cells, stride);
      } while (!_mm256_testc_si256(__m256i(before), __m256i(part)));
      cells ^= part;
      result |= population(part) << 8 * found;
    }
    store(pockets, __m256i(result));
  }

 private:
  using Lanes = Word __attribute__((vector_size(32)));

  // For each set of lanes, the 32-bit permutation that moves them to the front.
  static constexpr auto kPackings = [] {
    std::array<std::array<int, 2 * kLanes>, 1 << kLanes> table{};
    for (int chosen = 0; chosen < 1 << kLanes; ++chosen)
      for (int half = 0, filled = 0; half < 2 * kLanes; ++half)
        if (chosen >> half / 2 & 1) table[chosen][filled++] = half;
    return table;
  }();

  [[CALSYNTH_SIEVE_TARGET]] static Lanes all(Word value) { return Lanes{} + value; }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes load(const void* from) {
    return Lanes(_mm256_loadu_si256(static_cast<const __m256i*>(from)));
  }
  [[CALSYNTH_SIEVE_TARGET]] static void store(void* to, __m256i lanes) {
    _mm256_storeu_si256(static_cast<__m256i*>(to), lanes);
  }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes equal(Lanes a, Lanes b) { return Lanes(a == b); }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes greater(Lanes a, Lanes b) {
    return Lanes(_mm256_cmpgt_epi64(__m256i(a), __m256i(b)));
  }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes first_lanes(std::size_t count) { return greater(all(count), Lanes{0, 1, 2, 3}); }
  [[CALSYNTH_SIEVE_TARGET]] static unsigned chosen_lanes(Lanes dropped) {
    return _mm256_movemask_pd(__m256d(dropped)) ^ 0xf;
  }
  [[CALSYNTH_SIEVE_TARGET]] static void pack(void* to, Lanes lanes, unsigned chosen) {
    store(to, _mm256_permutevar8x32_epi32(__m256i(lanes), __m256i(load(kPackings[chosen].data()))));
  }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes around(Lanes cells, Lanes stride) {
    return (cells + cells) | cells >> 1 | cells << stride | cells >> stride;
  }
  // One step in each direction, except that a carry runs to the end of the row.
  [[CALSYNTH_SIEVE_TARGET]] static Lanes flood(Lanes part, Lanes cells, Lanes stride) {
    return ((part | ~(cells + part)) | (part >> 1 | (part << stride | part >> stride))) & cells;
  }
  [[CALSYNTH_SIEVE_TARGET]] static Lanes population(Lanes bits) {
    const __m256i table = _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const Lanes nibbles = all(0x0f0f0f0f0f0f0f0f);
    const __m256i low = _mm256_shuffle_epi8(table, __m256i(bits & nibbles));
    const __m256i high = _mm256_shuffle_epi8(table, __m256i(bits >> 4 & nibbles));
    return Lanes(_mm256_sad_epu8(_mm256_add_epi8(low, high), __m256i{}));
  }

  int stride_;
};

}  // namespace calsynth

#endif
