// The census's inner loops, each over a batch of regions: cut a piece out, drop what is plainly in too many bits, and
// measure the pockets of the rest. This is the portable form; sieve_avx2.hpp gives the same results,
// but carves in another order.
#pragma once

#include <span>

#include "core/plane.hpp"
#include "census/profiles.hpp"
#include "census/stencil.hpp"

namespace calsynth {

// What is quick to know of a region: its single cells in the low byte, and above it a lower bound on its other
// components, or zero.
using Sketch = Word;

constexpr int kMostRegionsCarved = 12, kMostMeasuredPockets = 7, kNoneWhole = 255;

template <int Words>
class PortableSieve {
 public:
  using Mask = Bits<Words>;

  explicit PortableSieve(const Plane<Words>& plane) : plane_(plane) {}

  // What is left of each region by each placement of the stencil within it. Returns the end of `out`.
  Mask* carve(const Stencil<Words>& stencil, std::span<const Mask> regions, Mask* out) const {
    for (const Mask& region : regions)
      for (const Mask& pose : stencil.poses) {
        Mask starts = pose ? region : pose;
        pose.for_each([&](int bit) { starts &= region >> bit; });
        starts.for_each([&](int bit) { *out++ = region - (pose << bit); });
      }
    return out;
  }

  // What is left of each region that holds all the `cells`, without them.
  Mask* punch(std::span<const Mask> regions, const Mask& cells, Mask* out) const {
    for (const Mask& region : regions)
      if (cells.within(region)) *out++ = region - cells;
    return out;
  }

  // Copies the regions within both limits, with their sketches, and returns how many. Lowers `whole` to the fewest
  // single cells of any whose other cells may be connected. All arrays have `kLanes` entries to spare.
  std::size_t sift(std::span<const Mask> regions, int most_components, int most_singles, Mask* kept, Sketch* sketches,
                   int& whole) const {
    std::size_t count = 0;
    for (const Mask& region : regions) {
      const int components = plane_.least_components(region), singles = (region - plane_.around(region)).count();
      if (components > most_components || singles > most_singles) continue;
      kept[count] = region;
      sketches[count++] = singles | std::max(0, components - singles) << 8;
      if (components - singles <= 1) whole = std::min(whole, singles);
    }
    return count;
  }

  // The pockets of up to `kLanes` regions.
  void measure(const Mask* regions, const Sketch* sketches, std::size_t count, Pockets* pockets) const {
    for (std::size_t i = 0; i < count; ++i) {
      Mask cells = regions[i] & plane_.around(regions[i]);
      pockets[i] = sketches[i] & 0xff;
      for (Word found = 1; found < sketches[i] >> 8 && found <= kMostMeasuredPockets; ++found) {
        const Mask part = plane_.component(cells);
        cells -= part;
        pockets[i] |= Word(part.count()) << 8 * found;
      }
    }
  }

 private:
  const Plane<Words>& plane_;
};

}  // namespace calsynth
