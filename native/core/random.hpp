// Random choices that are the same with every standard library.
#pragma once

#include <cmath>
#include <random>

#include "core/bits.hpp"

namespace calsynth {

class Random {
 public:
  explicit Random(Word seed) : generator_(seed) {}

  int below(std::size_t bound) { return static_cast<int>((generator_() >> 32) * bound >> 32); }
  // Exponential with mean one: how much worse a move may be at temperature one.
  double slack() { return -std::log(static_cast<double>((generator_() >> 11) + 1) * 0x1p-53); }

  // One cell of a set that is not empty.
  template <int Words>
  Bits<Words> cell_of(Bits<Words> cells) {
    for (int skipped = below(cells.count()); skipped > 0; --skipped) cells -= cells.lowest();
    return cells.lowest();
  }

 private:
  std::mt19937_64 generator_;
};

}  // namespace calsynth
