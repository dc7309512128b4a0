// All shapes that fit on each of some targets, grown a cell at a time.
//
// Fitting survives the removal of a cell, so every such shape is a smaller one plus a cell. A shape is known by its
// lowest placement. The placements of a child are those of its parent, each extended by the image of the new cell.
#pragma once

#include <unordered_set>

#include "board.hpp"
#include "watch.hpp"

namespace calsynth {

template <int Words>
class ShapeTree {
 public:
  using Mask = Bits<Words>;

  struct Shape {
    Mask mask;
    // Its place in the level before.
    int parent;
  };

  // Each of `targets` is a set of cells left open. With none, every shape that lies on the board is kept.
  ShapeTree(const Board& board, bool flip, std::vector<Mask> targets)
      : board_(board), flip_(flip), targets_(std::move(targets)) {}

  // `levels()[n]` holds the shapes of n + 1 cells, in increasing order.
  const std::vector<std::vector<Shape>>& levels() const { return levels_; }

  // Adds the next level, unless it would be empty. Stops early and says so if it holds more than `most` shapes.
  enum class Growth { kGrown, kComplete, kTooMany };
  Growth grow(std::size_t most, Watch& watch) {
    std::vector<Shape> next;
    std::unordered_set<Mask, BitsHash> seen;
    if (levels_.empty()) {
      if (fits(placements(Mask::single(0)))) next.push_back({Mask::single(0), -1});
    } else {
      for (int parent = 0; const Shape& shape : levels_.back()) {
        watch.tick(1000);
        for_each_child(shape.mask, [&](const std::vector<Mask>& child) {
          const Mask lowest = *std::min_element(child.begin(), child.end());
          if (seen.contains(lowest) || !fits(child)) return;
          seen.insert(lowest);
          next.push_back({lowest, parent});
        });
        if (next.size() > most) return Growth::kTooMany;
        ++parent;
      }
    }
    if (next.empty()) return Growth::kComplete;
    std::sort(next.begin(), next.end(), [](const Shape& a, const Shape& b) { return a.mask < b.mask; });
    levels_.push_back(std::move(next));
    return Growth::kGrown;
  }

  std::vector<Mask> placements(const Mask& shape) const {
    return narrow<Words>(board_.placements(Wide::from(shape), flip_));
  }

 private:
  template <class Visit>
  void for_each_child(const Mask& shape, Visit&& visit) {
    const std::vector<Point> points = board_.points(Wide::from(shape));
    board_.motions(points, flip_, motions_);
    for (const Point& added : board_.fringe(points)) {
      child_.clear();
      for (const auto& [motion, mask] : motions_)
        if (const int cell = board_.image(motion, added); cell >= 0)
          child_.push_back(Mask::from(mask) | Mask::single(cell));
      if (!child_.empty()) visit(child_);
    }
  }

  bool fits(const std::vector<Mask>& placements) {
    for (Mask& open : targets_)
      if (std::all_of(placements.begin(), placements.end(), [&](const Mask& mask) { return bool(mask & open); })) {
        // The target that refused one shape is likely to refuse the next.
        std::swap(open, targets_[(&open - targets_.data()) / 2]);
        return false;
      }
    return true;
  }

  const Board& board_;
  bool flip_;
  std::vector<Mask> targets_;
  std::vector<std::vector<Shape>> levels_;
  std::vector<std::pair<Board::Motion, Wide>> motions_;
  std::vector<Mask> child_;
};

}  // namespace calsynth
