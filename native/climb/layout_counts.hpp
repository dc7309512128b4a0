// For each target, in how many of some layouts it stays open.
#pragma once

#include <vector>

#include "census/bit_rows.hpp"

namespace calsynth {

template <int Words>
class LayoutCounts {
 public:
  using Mask = Bits<Words>;

  // Layouts are given as their free cells. They are filed by cell, so that a count takes 64 of them at once.
  void use(const std::vector<Mask>& layouts) {
    blocks_.assign((layouts.size() + 63) / 64, {});
    for (std::size_t i = 0; i < layouts.size(); ++i)
      for (int w = 0; w < Words; ++w) blocks_[i / 64][64 * w + i % 64].word[0] = layouts[i].word[w];
    for (Block& block : blocks_)
      for (int w = 0; w < Words; ++w) Rows::transpose(&block[64 * w]);
  }

  int leaving_open(const Mask& cells) const {
    int count = 0;
    for (const Block& block : blocks_) {
      Word layouts = ~Word{0};
      cells.for_each([&](int cell) { layouts &= block[cell].word[0]; });
      count += std::popcount(layouts);
    }
    return count;
  }

 private:
  using Rows = BitRows<PortableLanes<1>>;
  static_assert(Rows::kRowWords == 1);
  // For each cell, which of 64 layouts have it free.
  using Block = std::array<Rows::Row, 64 * Words>;

  std::vector<Block> blocks_;
};

}  // namespace calsynth
