// Measures the components of regions.
#pragma once

#include "census/lanes.hpp"
#include "census/profiles.hpp"

namespace calsynth {

// Each step of a flood waits for the last, so several registers are flooded in turn.
constexpr int kMeasuredAtOnce = 4;

// The cells that form components of two.
template <class Lanes>
typename Lanes::Cells dominoes_of(const Lanes& lanes, const typename Lanes::Cells& cells) {
  const auto ends = Lanes::without(cells, lanes.around_twice(cells));
  return ends & lanes.around(ends);
}

// What one component of three or more cells adds to `Pockets`.
template <class Lanes>
typename Lanes::Numbers pocket_of(const typename Lanes::Cells& component) {
  const auto size = Lanes::count(component), none = Lanes::all(Number{0});
  return size >= 3 && size <= kLargestPocket ? (none + 1) << ((size + size + size + kPocketsOffset) & 63) : none;
}

// Measures `Count` registers of regions, of which the first `count` lanes are in use.
template <int Count, class Lanes>
CALSYNTH_INLINE void measure_registers(const Lanes& lanes, const typename Lanes::Mask* regions, std::size_t count,
                                       Number* out) {
  using Cells = typename Lanes::Cells;
  using Numbers = typename Lanes::Numbers;
  Cells rest[Count], parts[Count];
  Numbers pockets[Count], larger[Count];
  for (int i = 0; i < Count; ++i) {
    const std::size_t first = i * Lanes::kWidth;
    const Cells cells = Lanes::only(Lanes::first_lanes(count - std::min(count, first)), Lanes::load(regions + first));
    const Cells singles = Lanes::without(cells, lanes.around(cells)), dominoes = dominoes_of(lanes, cells);
    pockets[i] = Lanes::count(singles) | Lanes::count(dominoes) << 8;
    rest[i] = Lanes::without(cells, singles | dominoes);
    larger[i] = lanes.least_components(rest[i]);
  }
  // The last component needs no flood.
  for (Number wanted = 2; wanted <= kMostPockets; ++wanted) {
    Cells seeds{};
    for (int i = 0; i < Count; ++i)
      seeds |= parts[i] = Lanes::only(Lanes::at_most(Lanes::all(wanted), larger[i]), Lanes::first_if_any(rest[i]));
    if (!Lanes::nonempty(seeds)) break;
    lanes.flood(parts, rest);
    for (int i = 0; i < Count; ++i) {
      rest[i] = Lanes::without(rest[i], parts[i]);
      pockets[i] += pocket_of<Lanes>(parts[i]);
    }
  }
  for (int i = 0; i < Count; ++i) Lanes::store(out + i * Lanes::kWidth, pockets[i] + pocket_of<Lanes>(rest[i]));
}

// Writes the `Pockets` of each region. Both arrays need `kMeasuredAtOnce` registers to spare.
template <class Lanes>
CALSYNTH_NOINLINE void measure_pockets(Lanes lanes, const typename Lanes::Mask* regions, std::size_t count,
                                       Number* out) {
  std::size_t i = 0;
  if constexpr (Lanes::kWidth > 1) {
    for (; i + 2 * Lanes::kWidth < count; i += kMeasuredAtOnce * Lanes::kWidth)
      measure_registers<kMeasuredAtOnce>(lanes, regions + i, count - i, out + i);
    if (i + Lanes::kWidth < count) return measure_registers<2>(lanes, regions + i, count - i, out + i);
  }
  for (; i < count; i += Lanes::kWidth) measure_registers<1>(lanes, regions + i, count - i, out + i);
}

}  // namespace calsynth
