// Whether a region holds so many dominoes, on any grid.
#pragma once

#include <cstdint>
#include <cstdlib>

#include "core/board.hpp"

namespace calsynth {

// Work is counted in *steps*. One is the test of a placement against a mask, and a branch of a search takes about as
// long as this many.
constexpr int kStepsPerBranch = 12;

template <int Words>
class DominoFitter {
 public:
  using Mask = Bits<Words>;

  explicit DominoFitter(const Board& board) : adjacency_(board), neighbours_(board.size()) {
    const auto is_dark = [](const Point& point) { return (point[0] + point[1] + point[2]) % 2 != 0; };
    const bool is_chequered = std::ranges::all_of(board.steps(), is_dark);
    for (int cell = 0; cell < board.size(); ++cell) {
      neighbours_[cell] = Mask::from(board.neighbours(cell));
      if (is_chequered) (is_dark(board.point(cell)) ? dark_ : light_).set(cell);
    }
  }

  // How many more cells the region has of one colour of the checkerboard. Zero on a grid that has none.
  int imbalance(const Mask& region) const { return std::abs((region & dark_).count() - (region & light_).count()); }
  Mask lone_cells(const Mask& region) const { return region - adjacency_.around(region); }
  int edges(const Mask& region) const { return adjacency_.inner_edges(region); }

  // Once `steps_left` is negative, a `false` means nothing.
  bool holds(Mask region, int dominoes, std::int64_t& steps_left) const {
    if (dominoes == 0) return true;
    region -= lone_cells(region);
    if ((steps_left -= kStepsPerBranch) < 0 || region.count() - imbalance(region) < 2 * dominoes) return false;
    // A cell with a neighbour is covered in some largest matching, so the first such cell is never left out.
    const int cell = region.first();
    region -= Mask::single(cell);
    for (Mask others = neighbours_[cell] & region; others; others -= others.lowest())
      if (holds(region - others.lowest(), dominoes - 1, steps_left)) return true;
    return false;
  }

 private:
  Adjacency<Words> adjacency_;
  std::vector<Mask> neighbours_;
  Mask dark_, light_;
};

}  // namespace calsynth
