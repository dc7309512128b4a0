// Every polyomino of one size, without a board and without storing any: Redelmeier's method.
//
// A polyomino grows from its first cell. A cell that has been offered and passed over is never offered again further
// down, so each one is reached once in each of its orientations, and is kept in the least of them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>

#include "core/watch.hpp"

namespace calsynth {

class Polyominoes {
 public:
  static constexpr int kMaxSize = 24;

  // Bit c of row r is the cell (r, c).
  using Drawing = std::array<std::uint32_t, kMaxSize>;

  // The subtrees at one depth are dealt out to the shards in turn. Without `flip`, mirror images count as two.
  Polyominoes(int size, bool flip, int shard, int shards) : size_(size), flip_(flip), shard_(shard), shards_(shards) {}

  // Calls `visit(rows)` for each polyomino of the shard. None is wider than it is tall.
  template <class Visit>
  void for_each(Watch& watch, Visit&& visit) {
    subtrees_ = 0;
    offers_[0] = kFirstCell;
    grow(0, 0, 1, watch, visit);
  }

 private:
  static constexpr int kStride = 64, kFirstCell = kStride / 2, kDealtAtSize = 11;

  template <class Visit>
  void grow(int placed, int begin, int end, Watch& watch, Visit& visit) {
    for (int offer = begin; offer < end; ++offer) {
      watch.tick(4);
      if (placed + 1 == std::min(size_, kDealtAtSize) && subtrees_++ % shards_ != shard_) continue;
      const int cell = cells_[placed] = offers_[offer];
      if (placed + 1 == size_) {
        visit_if_least(visit);
        continue;
      }
      int longer = end;
      for (const int next : {cell + 1, cell - 1, cell + kStride, cell - kStride})
        if (next > kFirstCell && !offered_[next]) offered_[offers_[longer++] = next] = true;
      grow(placed + 1, offer + 1, longer, watch, visit);
      while (longer > end) offered_[offers_[--longer]] = false;
    }
  }

  template <class Visit>
  void visit_if_least(Visit& visit) const {
    int left = kStride, right = 0, bottom = 0;
    for (const int cell : std::span(cells_.data(), size_)) {
      left = std::min(left, cell % kStride);
      right = std::max(right, cell % kStride);
      bottom = std::max(bottom, cell / kStride);
    }
    if (right - left > bottom) return;
    // The three bits of a symmetry mirror the rows, mirror the columns, and exchange the two.
    const auto draw = [&](unsigned symmetry) {
      Drawing rows{};
      for (const int cell : std::span(cells_.data(), size_)) {
        int row = symmetry & 1 ? bottom - cell / kStride : cell / kStride;
        int column = symmetry & 2 ? right - cell % kStride : cell % kStride - left;
        if (symmetry & 4) std::swap(row, column);
        rows[row] |= std::uint32_t{1} << column;
      }
      return rows;
    };
    const Drawing own = draw(0);
    for (unsigned symmetry = 1; symmetry < (right - left == bottom ? 8u : 4u); ++symmetry)
      if ((flip_ || std::popcount(symmetry) % 2 == 0) && draw(symmetry) < own) return;
    visit(std::span<const std::uint32_t>(own.data(), bottom + 1));
  }

  int size_;
  bool flip_;
  int shard_, shards_, subtrees_ = 0;
  std::array<int, kMaxSize> cells_{};
  std::array<int, 4 * kMaxSize> offers_{};
  std::array<bool, kStride * (kMaxSize + 1)> offered_{};
};

}  // namespace calsynth
