// Turns the rows of a square of 64 × 64 bits into its columns.
#pragma once

#include <iterator>

#include "core/bits.hpp"

namespace calsynth {

// Each `word` of the 64 rows is a square of its own. It is mirrored in its diagonal by swapping ever smaller blocks.
template <int Half = 32, Word LowHalves = 0xffffffff, class Row>
void transpose(Row* rows) {
  for (int block = 0; block < 64; block += 2 * Half)
    for (int i = block; i < block + Half; ++i)
      for (std::size_t w = 0; w < std::size(rows->word); ++w) {
        Word &first = rows[i].word[w], &second = rows[i + Half].word[w];
        const Word change = (first >> Half ^ second) & LowHalves;
        first ^= change << Half;
        second ^= change;
      }
  if constexpr (Half > 1) transpose<Half / 2, LowHalves ^ LowHalves << Half / 2>(rows);
}

}  // namespace calsynth
