// The two loops in which the tiling search spends its time: passes over a list of options, as bit masks.
#pragma once

#include <span>

#include "core/bits.hpp"

namespace calsynth {

// A list of options must be followed by room for this many more.
constexpr int kOptionPadding = 8;

template <int Words>
struct PortableOptions {
  using Mask = Bits<Words>;

  // The union of the options that lie within `free`.
  static Mask cover(const Mask* options, int count, const Mask& free) {
    Mask covered;
    for (const Mask& option : std::span(options, count)) {
      const Word fits = -Word{option.within(free)};
      for (int i = 0; i < Words; ++i) covered.word[i] |= option.word[i] & fits;
    }
    return covered;
  }

  // Copies the options that lie within `free`, and returns their number.
  static int keep(const Mask* options, int count, const Mask& free, Mask* kept) {
    int total = 0;
    for (const Mask option : std::span(options, count)) {
      kept[total] = option;
      total += option.within(free);
    }
    return total;
  }
};

}  // namespace calsynth
