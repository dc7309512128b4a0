// For each target, in how many of some layouts it stays open.
#pragma once

#include <vector>

#include "core/transpose.hpp"

namespace calsynth {

template <int Words>
class LayoutCounts {
 public:
  using Mask = Bits<Words>;

  // Layouts are given as their free cells. They are filed by cell, so that a count takes 64 of them at once.
  void use(const std::vector<Mask>& layouts) {
    blocks_.assign((layouts.size() + 63) / 64, {});
    for (std::size_t i = 0; i < layouts.size(); ++i) blocks_[i / 64][i % 64] = layouts[i];
    for (Block& block : blocks_) transpose(block.data());
  }

  int leaving_open(const Mask& cells) const {
    int count = 0;
    for (const Block& block : blocks_) {
      Word layouts = ~Word{0};
      cells.for_each([&](int cell) { layouts &= block[cell % 64].word[cell / 64]; });
      count += std::popcount(layouts);
    }
    return count;
  }

 private:
  // Word W of row R says which of 64 layouts have the cell 64 W + R free.
  using Block = std::array<Mask, 64>;

  std::vector<Block> blocks_;
};

}  // namespace calsynth
